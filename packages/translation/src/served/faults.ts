import type { ModelFault } from '@harness-runtime/formats/internal';
import type { ServedApi } from './served-api.ts';

export type ErrorWriter = Pick<ServedApi, 'writeFault' | 'failsInStream' | 'writeError'>;

/** How Anthropic, OpenAI and vLLM, Google, and llama.cpp state the size of a request and of the window. */
const WINDOW_SIZES = [
  /(?<tokens>\d{1,9}) tokens > (?<limit>\d{1,9})/,
  /context length is (?<limit>\d{1,9}) tokens\D{1,80}(?<tokens>\d{1,9})(?: input)? tokens/,
  /token count \((?<tokens>\d{1,9})\) exceeds \D{1,80}(?<limit>\d{1,9})/,
  /\((?<tokens>\d{1,9}) tokens\) exceeds \D{1,80}(?<limit>\d{1,9})/,
];

const PLAIN_WORDS: Partial<Record<ModelFault['kind'], string>> = {
  unreachable: 'The model endpoint could not be reached.',
  empty: 'The model endpoint sent an empty reply.',
  refusal: 'The model declined to answer.',
  rejected: 'The model endpoint rejected the request.',
  cut: 'The reply was cut at the limit on output tokens.',
};

/** A harness may work out from these how much of its history to give up. */
export function windowSizes({ said = '' }: ModelFault): { tokens: string; limit: string } | undefined {
  for (const pattern of WINDOW_SIZES) {
    const { tokens, limit } = pattern.exec(said)?.groups ?? {};
    if (tokens && limit && Number(tokens) > Number(limit)) return { tokens, limit };
  }
  return undefined;
}

export function isOverload({ kind, status, said = '' }: ModelFault): boolean {
  return kind === 'unavailable' && (status === 529 || /overloaded/i.test(said));
}

/** The words that the harness knows, and then the endpoint's own. */
export function inKnownWords(words: string, { said }: ModelFault): string {
  return !said || words.includes(said) ? words : `${words} (The endpoint said: ${said})`;
}

/** For a fault that harnesses know by its status alone. */
export function inOwnWords({ kind, said }: ModelFault): string {
  return said || (PLAIN_WORDS[kind] ?? 'The model endpoint failed.');
}

/** Every harness retries after 500 and never after 400. A model that is not there keeps its 404. */
export function plainStatus({ kind, status }: ModelFault): number {
  if (kind === 'unavailable' || kind === 'unreachable' || kind === 'empty')
    return status !== undefined && status >= 500 && status <= 504 ? status : 500;
  return status === 404 ? status : 400;
}

export function retryHeaders(retryAfterMs: number | undefined): Record<string, string> {
  if (retryAfterMs === undefined) return {};
  return { 'retry-after': String(Math.ceil(retryAfterMs / 1000)), 'retry-after-ms': String(retryAfterMs) };
}
