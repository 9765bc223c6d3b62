/** A function of a harness whose arguments and result are only passed on. */
export type Opaque<Result = unknown> = (...given: unknown[]) => Result;

export interface Class<Instance> {
  prototype: Instance;
}

export interface Patch<Scope> {
  /** Text that only the module to patch holds. */
  marker: string;
  /** Runs once that module has. The members of `scope` are the module's top-level names, and can be assigned. */
  apply(scope: Scope): void;
  /** The harness may run without it, since no guard depends on it. */
  isOptional?: true;
}

export interface PreloadSettings {
  /** The folder whose `patches.mjs` applies. */
  harness: string;
  /** The NODE_OPTIONS that the harness's commands get. */
  nodeOptions: string;
}

export interface ProjectSettings {
  isTrusted: boolean;
  /** The folders whose instructions and skills the harness may read unasked. */
  quotable: string[];
  /** The MCP servers of the request, without which a turn fails. */
  requiredServers: string[];
}

/** The provider's reply to a request. */
export interface Answer {
  outcome?: { optionId?: string };
  answers?: unknown[];
  _meta?: { reason?: string; answers?: Record<string, string> };
}

export interface Reply {
  id: string;
  result?: Answer;
}

export interface Connection {
  requestPermission(params: object): Promise<Answer>;
}

/** Gives the replacement the original, bound to the same `this`, ahead of the arguments. */
export type Wrap = <Owner, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  replacement: Owner[Name] extends (...given: infer Given) => infer Result
    ? (this: Owner, original: (...given: Given) => Result, ...given: Given) => Result
    : never,
) => void;
