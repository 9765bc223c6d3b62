import { afterAll } from 'vitest';
import { type ScriptedModelOptions, startScriptedModel } from '../src/index.ts';

export async function startForFile(options?: ScriptedModelOptions) {
  const model = await startScriptedModel(options);
  afterAll(() => model.close());
  return model;
}

export function post(url: string, body: unknown, signal?: AbortSignal) {
  return fetch(url, { method: 'POST', body: JSON.stringify(body), signal });
}

export function schemaWith(...names: string[]) {
  return {
    type: 'object' as const,
    properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  };
}

export const user = (content: string) => ({ role: 'user', content });
export const assistant = (content: string) => ({ role: 'assistant', content });
export const result = (content: string) => ({ role: 'tool', content });

/** A Chat Completions request. `tools` maps each tool's name to its parameters. */
export function chatBody(messages: object[], tools: Record<string, string[]> = { bash: ['command'] }) {
  return {
    model: 'm',
    messages,
    tools: Object.entries(tools).map(([name, parameters]) => ({
      type: 'function',
      function: { name, parameters: schemaWith(...parameters) },
    })),
  };
}

export async function chat(url: string, ...request: Parameters<typeof chatBody>) {
  const response = await post(`${url}/v1/chat/completions`, chatBody(...request));
  const { choices, error } = await response.json();
  const message = choices?.[0].message;
  const calls = message?.tool_calls?.map((call) => [call.function.name, JSON.parse(call.function.arguments)]);
  return { status: response.status, error: error?.message, text: message?.content, calls };
}
