import type { FaultKind } from '@harness-runtime/formats/internal';
import { readFault } from '@harness-runtime/formats/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { APICallError, StreamProviderError } from 'ai';

const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 32_000;
const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** Fifteen come to over five minutes. A reply that was empty or broke off may have been billed, so it gets the fewest. */
export const MAX_RETRIES: Partial<Record<FaultKind, number>> = {
  'rate-limit': 15,
  unavailable: 15,
  unreachable: 10,
  empty: 3,
};

/** In the words of llama.cpp, of OpenAI and vLLM, of LM Studio, of Gemini, and of Anthropic. */
const STATED_WINDOW =
  /(?:context size \(|context length is |context length of only |tokens allowed \(|tokens > )(\d+)/i;
/** llama.cpp's 500 for a reply whose call it cannot read. Another try may give a better one. */
const UNREADABLE_REPLY = /Failed to parse input/i;

export interface Failure {
  kind: FaultKind;
  /** Absent when the endpoint gave no status, or its reply broke off. */
  status?: number | undefined;
  said: string;
  /** The endpoint has asked for no retry. */
  isFinal?: boolean;
  retryAfterMs?: number | undefined;
  /** The model's window in tokens, if the endpoint said that it is full and how large it is. */
  window?: number | undefined;
}

/** Reads what the AI SDK threw, or found inside a stream. */
export function readFailure(error: unknown): Failure {
  const said = messageOf(error);
  const call = APICallError.isInstance(error) ? error : undefined;
  const known = call ?? (StreamProviderError.isInstance(error) ? error : undefined);
  if (call && call.statusCode === undefined) return { kind: 'unreachable', said };
  const status = known?.statusCode && known.statusCode >= 300 ? known.statusCode : undefined;
  if (!known || (call && !status) || UNREADABLE_REPLY.test(said)) return { kind: 'empty', said };
  const body = `${said} ${call?.responseBody ?? JSON.stringify(known.data)}`;
  const headers = call?.responseHeaders ?? {};
  return {
    ...readFault(status, body, headers),
    status,
    said,
    isFinal: headers['x-should-retry'] === 'false',
    window: Number(STATED_WINDOW.exec(body)?.[1]) || undefined,
  };
}

/** How long to wait before this retry, which counts from 1. Undefined when it is time to give up. */
export function retryDelayMs({ kind, isFinal, retryAfterMs }: Failure, retry: number): number | undefined {
  const delayMs = retryAfterMs ?? Math.min(FIRST_DELAY_MS * 2 ** (retry - 1), MAX_DELAY_MS);
  return isFinal || retry > (MAX_RETRIES[kind] ?? 0) || delayMs > MAX_RETRY_AFTER_MS ? undefined : delayMs;
}
