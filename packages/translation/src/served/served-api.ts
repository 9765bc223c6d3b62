import type { ModelFault } from '@harness-runtime/formats/internal';
import type { Call, CallTerms, ReplyPart } from '../neutral.ts';

/** One API, as its server speaks it. */
export interface ServedApi {
  /** `path` is that of the request, with its query. Throws a `RequestError`. */
  readCall(body: unknown, path: string): Call;
  /** Gives a function that takes each part of one reply in turn, and gives the events to send for it. */
  streamWriter(terms: CallTerms): (part: ReplyPart) => ServerEvent[];
  /** The body for a call that is not streamed. The parts end with `finish`. */
  writeReply(parts: readonly ReplyPart[], terms: CallTerms): object;
  writeCount(inputTokens: number): object;
  /** The answer that the API's own vendor gives for this fault, in the words by which its harnesses know it. */
  writeFault(fault: ModelFault): { status: number; headers: Record<string, string>; body: object };
}

export interface ServerEvent {
  event?: string;
  data: object | string;
}

/** The request does not fit its API. The message names the field. */
export class RequestError extends Error {}
