declare module '@deepseek-ai/dsh-launch-environment' {
  export function launchEnvironmentOf(context: object): Map<string, { source: string }>;
}

declare module '@deepseek-ai/dsh-llm' {
  export function createUserMessage(message: object): unknown;
}

declare module '@deepseek-ai/dsh-mcp-client' {
  export function apply(context: object, config: object): unknown;
}
