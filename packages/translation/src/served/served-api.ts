import type { ModelFault } from '@harness-runtime/formats/internal';
import type { Call, CallTerms, ReplyPart, ReplyUsage } from '../neutral.ts';

/** One API, as its server speaks it. */
export interface ServedApi {
  /** `path` is that of the request, with its query. Throws a `RequestError`. */
  readCall(body: unknown, path: string): Call;
  /**
   * Gives a function that takes each part of one reply in turn, and gives the events to send for it.
   * `usageAtStart` is for a server that knows the exact size of the prompt before it answers.
   */
  streamWriter(terms: CallTerms, usageAtStart?: ReplyUsage): (part: ReplyPart) => ServerEvent[];
  /** The body for a call that is not streamed. The parts end with `finish`. */
  writeReply(parts: readonly ReplyPart[], terms: CallTerms): object;
  writeCount(inputTokens: number): object;
  /** The answer that the API's own vendor gives for this fault, in the words by which its harnesses know it. */
  writeFault(fault: ModelFault): ErrorReply;
  /** Whether the harnesses of this API know this fault of a streamed call only as a `fault` part, after status 200. */
  failsInStream(fault: ModelFault): boolean;
  /** An error with exactly this status and message. Only OpenAI and Google have a place for a `code`. */
  writeError(status: number, message: string, retryAfterMs?: number, code?: string): ErrorReply;
}

export interface ErrorReply {
  status: number;
  headers: Record<string, string>;
  body: object;
}

export interface ServerEvent {
  event?: string;
  data: object | string;
  /** It stands in the stream as plain JSON, and is no event. */
  isBare?: boolean;
}

/** The request does not fit its API. The message names the field. */
export class RequestError extends Error {}

/** The text of an event on the wire. Google's client cannot read one that holds U+2028 or U+2029 raw. */
export function encodeEvent({ event, data, isBare }: ServerEvent): string {
  const json = typeof data === 'string' ? data : JSON.stringify(data);
  const line = json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
  if (isBare) return `${line}\n`;
  return `${event ? `event: ${event}\n` : ''}data: ${line}\n\n`;
}
