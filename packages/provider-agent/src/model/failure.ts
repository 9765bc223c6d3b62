import { messageOf } from '@harness-runtime/providers/internal';
import { APICallError, StreamProviderError } from 'ai';

const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 32_000;
const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** The first comes to over five minutes. A broken reply may have been billed, so it gets the fewest. */
export const MAX_RETRIES = { busy: 15, unreachable: 10, broken: 3, full: 0, final: 0 };

const FULL_WINDOW =
  /context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|exceeds? the (available )?context|context (length|window|size) (of|has been exceeded)|maximum number of tokens allowed/i;
/** In the words of llama.cpp, of OpenAI and vLLM, of LM Studio, of Gemini, and of Anthropic. */
const STATED_WINDOW =
  /(?:context size \(|context length is |context length of only |tokens allowed \(|tokens > )(\d+)/i;
/** No wait mends these, though OpenAI sends the first as 429 and llama.cpp the others as 500. */
const NO_QUOTA = /insufficient_quota/;
const BAD_REQUEST = /input is not supported|Jinja Exception/i;
/** llama.cpp's 500 for a reply whose call it cannot read. Another try may give a better one. */
const UNREADABLE_REPLY = /Failed to parse (input|tool call)/i;

export interface Failure {
  kind: keyof typeof MAX_RETRIES;
  /** Absent when the endpoint gave no status, or its reply broke off. */
  status?: number | undefined;
  message: string;
  retryAfterMs?: number | undefined;
  /** The model's window in tokens, if the endpoint said that it is full and how large it is. */
  window?: number | undefined;
}

/** Reads what the AI SDK threw, or found inside a stream. */
export function readFailure(error: unknown): Failure {
  const message = messageOf(error);
  const call = APICallError.isInstance(error) ? error : undefined;
  const known = call ?? (StreamProviderError.isInstance(error) ? error : undefined);
  if (!known) return { kind: 'broken', message };
  const status = known.statusCode && known.statusCode >= 300 ? known.statusCode : undefined;
  const said = `${message} ${call?.responseBody ?? JSON.stringify(known.data)}`;
  const headers = call?.responseHeaders ?? {};

  if (status !== 429 && FULL_WINDOW.test(said))
    return { kind: 'full', status, message, window: Number(STATED_WINDOW.exec(said)?.[1]) || undefined };
  if (BAD_REQUEST.test(said)) return { kind: 'final', status: 400, message };
  if (headers['x-should-retry'] === 'false' || NO_QUOTA.test(said)) return { kind: 'final', status, message };
  if (call && call.statusCode === undefined) return { kind: 'unreachable', message };
  if (status === undefined || UNREADABLE_REPLY.test(said)) return { kind: 'broken', status, message };
  return { kind: known.isRetryable ? 'busy' : 'final', status, message, retryAfterMs: retryAfter(headers) };
}

/** How long to wait before this retry, which counts from 1. Undefined when it is time to give up. */
export function retryDelayMs({ kind, retryAfterMs }: Failure, retry: number): number | undefined {
  const delayMs = retryAfterMs ?? Math.min(FIRST_DELAY_MS * 2 ** (retry - 1), MAX_DELAY_MS);
  return retry > MAX_RETRIES[kind] || delayMs > MAX_RETRY_AFTER_MS ? undefined : delayMs;
}

function retryAfter(headers: Record<string, string>): number | undefined {
  const { 'retry-after-ms': exact = '', 'retry-after': secondsOrDate = '' } = headers;
  const asDate = /^[a-z]/i.test(secondsOrDate) ? Date.parse(secondsOrDate) - Date.now() : 0;
  return [Number(exact), Number(secondsOrDate) * 1000, asDate].find((ms) => ms > 0);
}
