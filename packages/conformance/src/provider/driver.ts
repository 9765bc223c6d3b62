import type { Config, JsonObject, Tool, Usage } from '@harness-runtime/protocol';

/** What the suite sends. The suite's own settings, such as `policy`, are added to `config`. */
export interface Task {
  input: string;
  config?: Config;
}

/** Makes one provider do what a case needs. Give the methods for what it can do, and leave out the rest. */
export interface ProviderDriver {
  /** For an embedded provider whose tool calls are only reported. Cases that look for their effects are skipped. */
  simulated?: boolean | undefined;
  /** For a harness whose own history does not survive a change of directories. It must then be given the transcript. */
  restatesAfterMove?: boolean | undefined;
  /** Replies with exactly this text. */
  say(text: string): Task;
  /** An input that begins with this text, and the reply that it gets only if the text arrives unchanged. */
  receive?: ((text: string) => Task & { reply: string }) | undefined;
  /** Begins a message with this text, and never finishes it. */
  hang?: ((text: string) => Task) | undefined;
  /** Reasons this thought, then replies with this text. */
  think?: ((thought: string, text: string) => Task) | undefined;
  /** Calls the shell tool once, then ends the turn whatever the outcome. */
  run?: ((command: string) => Task) | undefined;
  /** As `run`, but it makes no call when its prompt lists that call as finished, as after a restart. */
  runOnce?: ((command: string) => Task) | undefined;
  /** Calls the shell tool with each command in turn, whatever the outcome of the one before. */
  runAll?: ((commands: string[]) => Task) | undefined;
  /** Reads this file of the workspace, then replies with a text that holds what it read. */
  read?: ((path: string) => Task) | undefined;
  /** Calls the file tool once, with a path in the workspace, then ends the turn whatever the outcome. */
  write?: ((path: string, content: string) => Task) | undefined;
  /** Has a subagent do what `run` does. */
  delegate?: ((command: string) => Task) | undefined;
  /** Asks this question, then replies with a text that holds the answer. */
  ask?: ((question: string, options: string[]) => Task) | undefined;
  /** Replies `remembered` if the word occurs in an earlier turn or in the instructions, else `forgotten`. */
  recall?: ((word: string) => Task) | undefined;
  /** Replies `present` if the text is anywhere in what the model is sent, an image's base64 included, else `absent`. */
  find?: ((text: string) => Task) | undefined;
  /**
   * Runs the command, if one is given. From then on, each of its replies holds the text as many times as its model has
   * been sent it. The text is not in the task: the suite adds it with `:steer`.
   */
  echoSteer?: ((text: string, command?: string) => Task) | undefined;
  /**
   * Only replies at first. When a check has failed, it calls the shell tool with the command, and then replies as for
   * `find`. The text is not in the task: the check writes it.
   */
  mend?: ((text: string, command: string) => Task) | undefined;
  /** Replies with the setting that tells its model how hard to think. */
  showEffort?: (() => Task) | undefined;
  /** Opens this skill, then reads this file of its folder if one is named, then ends the turn whatever the outcome. */
  openSkill?: ((name: string, file?: string) => Task) | undefined;
  /**
   * Calls this tool of an MCP server once, then replies with a text that holds the result.
   * The tool's `description` is given where its name is so long that it will have been shortened.
   */
  callMcp?: ((server: string, tool: string, input: JsonObject, description?: string) => Task) | undefined;
  /** Calls this tool of the application once, then replies with a text that holds the result or the error. */
  callTool?: ((tool: Tool, input: JsonObject) => Task) | undefined;
  /**
   * Files of a project, by path, which make a harness that trusts them run this shell command within one turn. They
   * also allow every tool call, as far as the harness's own settings can.
   */
  projectCode?: ((command: string) => Record<string, string>) | undefined;
  /** A turn that always uses the same tokens, and their number. */
  spend?: (() => Task & { usage: Usage }) | undefined;
  /** Gives this value as its structured output. */
  json?: ((value: JsonObject) => Task) | undefined;
  /** Produces this artifact. */
  artifact?: ((name: string, mediaType: string) => Task) | undefined;
  /** Has the model endpoint answer every call with this HTTP status. */
  fail?: ((status: 401 | 429 | 500) => Task) | undefined;
  /** Has the model endpoint answer every call with this fault, as its vendor would. */
  meet?: ((fault: 'bad-key' | 'no-credit' | 'empty' | 'refusal') => Task) | undefined;
  /** Has the model endpoint answer one call with this fault, and the next with this text. */
  falter?: ((fault: 'rate-limit' | 'overloaded', text: string) => Task) | undefined;
  /** Has the model's output limit cut its answer after `start`. Asked to go on, the model says `rest`. */
  cut?: ((start: string, rest: string) => Task) | undefined;
  /** Replies with this text, unless the request with its history breaks one of these limits. */
  sayWithin?: ((limits: { windowTokens?: number; images?: boolean }, text: string) => Task) | undefined;
}

export const MODEL_ERROR_CODES = {
  401: 'MODEL_AUTH',
  429: 'MODEL_RATE_LIMITED',
  500: 'MODEL_UNAVAILABLE',
} as const;
