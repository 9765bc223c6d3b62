import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelEndpoint } from '@harness-runtime/core';
import { defaultModel, modelApiFor, readModelList } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { modelError, VENDORS } from '@harness-runtime/providers/internal';
import { retryDelayMs } from './failure.ts';

const LIST_MS = 10_000;
/** They take about a minute and a half. */
const MAX_LIST_RETRIES = 8;
const MAX_NAMED_MODELS = 30;
const DEFAULT_WINDOW = 128_000;
/** A call that names its model can do without the list, so it does not wait long for it. */
export const OPTIONAL_LIST_MS = 3000;

export interface ListedModel {
  id: string;
  window: number;
}

/** Chat Completions is first, since it is what a local server speaks best. */
export const MODEL_APIS = ['openai-chat', 'anthropic', 'openai', 'gemini'] as const;
/** OpenAI's two APIs have the version in their base URL. */
const VERSION_PATHS = { 'openai-chat': '', anthropic: '/v1', openai: '', gemini: '/v1beta' };

export const ENDPOINT_HINT =
  'Give it an endpoint, or set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY.';

export interface Endpoint {
  api: (typeof MODEL_APIS)[number];
  /** What `/models` follows, in every format. */
  url: string;
  apiKey: string | undefined;
}

/** A vendor's address is taken only for a key that is said to be that vendor's. */
export function resolveEndpoint(given: ModelEndpoint = {}): Endpoint | undefined {
  const { baseUrl, apiKey } = given;
  const api = modelApiFor(MODEL_APIS, given);
  const base = (baseUrl || (apiKey && given.api && VENDORS[api].baseUrl))?.replace(/\/+$/, '');
  return base ? { api, url: base + VERSION_PATHS[api], apiKey } : undefined;
}

export async function listModels(
  endpoint: Endpoint,
  signal: AbortSignal,
  retries = 0,
): Promise<ListedModel[]> {
  for (let retry = 1; ; retry++) {
    const { status, models } = await requestModels(endpoint, signal);
    if (status < 300 || status === 404) return models;
    // llama.cpp answers 503 until it has loaded its model.
    if (retry > retries || (status !== 503 && status !== 429))
      throw modelError(status, 'It gave no list of models.');
    await sleep(retryDelayMs({ kind: 'unavailable', said: '' }, retry), undefined, { signal });
  }
}

async function requestModels(
  { api, url, apiKey }: Endpoint,
  signal: AbortSignal,
): Promise<{ status: number; models: ListedModel[] }> {
  const { query, headers } = listRequestOf(api, apiKey);
  const response = await fetch(`${url}/models${query}`, {
    headers,
    redirect: 'error',
    signal: AbortSignal.any([signal, AbortSignal.timeout(LIST_MS)]),
  }).catch(() => {
    throw modelError(undefined, 'It gave no list of models.');
  });
  const listed = readModelList(await response.json().catch(() => undefined)) ?? [];
  // llama.cpp and vLLM state what they were started with. A seller states up to a million, which is costly to fill.
  const models = listed.map(({ id, contextWindow = DEFAULT_WINDOW, isWindowLocal }) => ({
    id,
    window: isWindowLocal ? contextWindow : Math.min(contextWindow, DEFAULT_WINDOW),
  }));
  return { status: response.status, models };
}

function listRequestOf(
  api: Endpoint['api'],
  apiKey: string | undefined,
): { query: string; headers: Record<string, string> } {
  if (api === 'anthropic')
    return {
      query: '?limit=1000',
      headers: { 'anthropic-version': '2023-06-01', ...(apiKey && { 'x-api-key': apiKey }) },
    };
  if (api === 'gemini')
    return { query: '?pageSize=1000', headers: apiKey ? { 'x-goog-api-key': apiKey } : {} };
  return { query: '', headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {} };
}

/** The model that a request names, or else the endpoint's only one, or its vendor's default. Any other guess could be costly. */
export async function chooseModel(
  endpoint: Endpoint,
  { id, window }: Partial<ListedModel>,
  signal: AbortSignal,
): Promise<ListedModel> {
  if (id && window) return { id, window };
  const listed = id
    ? await listModels(endpoint, AbortSignal.any([signal, AbortSignal.timeout(OPTIONAL_LIST_MS)])).catch(
        () => [],
      )
    : await listModels(endpoint, signal, MAX_LIST_RETRIES);
  // A server with one model answers to any name.
  const model =
    listed.length === 1 ? listed[0] : listed.find((each) => each.id === (id ?? defaultModel(endpoint.api)));
  const chosen = id ?? model?.id;
  if (chosen) return { id: chosen, window: window ?? model?.window ?? DEFAULT_WINDOW };
  const ids = listed.map((each) => each.id);
  const more = ids.length > MAX_NAMED_MODELS ? ` and ${ids.length - MAX_NAMED_MODELS} more` : '';
  const choices = ids.slice(0, MAX_NAMED_MODELS).join(', ') || 'none';
  throw new ProtocolError(
    'PROVIDER_ERROR',
    `Name a model, with --model, config.model or the provider's model in the config file. The endpoint lists: ${choices}${more}.`,
  );
}
