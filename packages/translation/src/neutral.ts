// The form that every translated call and reply passes through. `served/` speaks each API as its server, to a harness.
// `vendors/` speaks each as its client, to an endpoint.
import type { LanguageModelV4CallOptions, LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import type { ModelFault } from '@harness-runtime/formats/internal';

/** A request, as plain data that can pass between threads. The prompt and the settings are in the AI SDK's form. */
export interface Call
  extends Omit<
    LanguageModelV4CallOptions,
    'tools' | 'abortSignal' | 'headers' | 'includeRawChunks' | 'providerOptions'
  > {
  model: string;
  isStreamed: boolean;
  /** It only asks how many tokens the prompt has. */
  isCount: boolean;
  /** Each has a name of its own, which the calls and results of the prompt use too. */
  tools: Tool[];
  /** False if the harness wants one call in a reply at most. */
  hasParallelCalls?: boolean | undefined;
  /** What the request had that this form cannot hold, each in a few words for a notice, such as "the tool web_search". */
  omitted: string[];
  /** The tools that only the harness's own vendor can run, such as `web_search`. Each is in `omitted` too. */
  vendorTools?: string[] | undefined;
  /** Calls with the same key share the start of their prompts. It has 64 characters at most. */
  cacheKey?: string | undefined;
}

export interface Tool extends LanguageModelV4FunctionTool {
  /**
   * How the harness declared it, where that differs. A tool that takes free text has a schema of one string, `input`.
   * Only the writer of the reply reads this, to give a call back in the harness's own terms.
   */
  declared?:
    | { name: string; namespace?: string | undefined; kind: 'function' | 'text' | (string & {}) }
    | undefined;
}

/**
 * In a prompt, a reasoning part has its `signature`, and a tool call its own, as `providerOptions.translation.signature`.
 * The served side stores a signature in the harness's history and brings it back unread.
 */
export const SIGNATURE_KEY = 'translation';
/** Every signature that `vendors/` makes begins with this, and goes on in base64. */
export const SIGNATURE_PREFIX = 'HRT1';

/** A reply is a series of these, and ends with exactly one `finish` or `fault`. */
export type ReplyPart =
  /** It goes on from the text before it, unless it `startsBlock`. */
  | { type: 'text'; text: string; startsBlock?: boolean | undefined }
  | { type: 'reasoning'; text: string }
  /** Ends a block of reasoning, which may have had no text. */
  | { type: 'reasoning-end'; signature?: string | undefined }
  /** Only ever a whole call. `input` is the text of a JSON object. */
  | { type: 'call'; id: string; name: string; input: string; signature?: string | undefined }
  /** The endpoint is at work on something that cannot be shown yet, such as the rest of a call. */
  | { type: 'progress' }
  /** Something of the reply was left out or replaced. It is for the user, in a whole sentence, and not for the harness. */
  | { type: 'notice'; text: string }
  | { type: 'finish'; reason: StopReason; usage: ReplyUsage | undefined }
  | { type: 'fault'; fault: ModelFault };

export type StopReason = 'end' | 'calls' | 'length' | 'refusal';

/** As in the protocol, the input includes cached tokens, and the output includes reasoning. */
export interface ReplyUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
  reasoningTokens?: number | undefined;
}

/** All of a call that its reply depends on. It is small, whatever the size of the prompt. */
export type CallTerms = Pick<Call, 'model' | 'isStreamed' | 'tools' | 'responseFormat'>;
