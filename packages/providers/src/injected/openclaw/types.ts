export interface Settings {
  workspace: string;
  instructions: string;
}

/** Those of all the tools that are offered. */
export interface Arguments {
  path?: string;
  workdir?: string;
  env?: object;
  content?: string;
  edits?: { oldText: string; newText: string }[];
}

export interface Call {
  toolName: string;
  toolCallId: string;
  params: Arguments;
}

export interface PluginApi {
  /** `settings` is the path of the settings file. */
  pluginConfig: { settings: string };
  on(hook: 'before_tool_call', listener: (call: Call) => Promise<object>, options: object): void;
  on(hook: 'before_prompt_build', listener: () => object): void;
}

/** What undici publishes about a request. */
export interface HttpEvent {
  request: { path: string };
  response?: { statusCode: number };
  error?: Error;
}
