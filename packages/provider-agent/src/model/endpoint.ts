import type { ModelEndpoint } from '@harness-runtime/core';
import { type Model, ProtocolError } from '@harness-runtime/protocol';
import { modelError, VENDORS } from '@harness-runtime/providers/internal';
import { z } from 'zod';

const LIST_MS = 10_000;
const MAX_NAMED_MODELS = 30;
const ModelList = z.object({ data: z.array(z.object({ id: z.string().min(1) })) });

export const ENDPOINT_HINT =
  'Give it an endpoint whose api is openai-chat or anthropic, or set OPENAI_API_KEY or ANTHROPIC_API_KEY.';

export interface Endpoint {
  api: 'openai-chat' | 'anthropic';
  /** What `/models` follows, in either format. */
  url: string;
  apiKey: string | undefined;
}

/** A vendor's address is taken only for a key that is said to be that vendor's. */
export function resolveEndpoint(given: ModelEndpoint = {}): Endpoint | undefined {
  const { api = 'openai-chat', baseUrl, apiKey } = given;
  if (api !== 'openai-chat' && api !== 'anthropic') return undefined;
  const base = (baseUrl || (apiKey && given.api && VENDORS[api].baseUrl))?.replace(/\/+$/, '');
  return base ? { api, url: api === 'anthropic' ? `${base}/v1` : base, apiKey } : undefined;
}

export async function listModels({ api, url, apiKey }: Endpoint, signal: AbortSignal): Promise<Model[]> {
  const isAnthropic = api === 'anthropic';
  const headers: Record<string, string> = isAnthropic
    ? { 'anthropic-version': '2023-06-01', ...(apiKey && { 'x-api-key': apiKey }) }
    : { ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  const response = await fetch(`${url}/models${isAnthropic ? '?limit=1000' : ''}`, {
    headers,
    redirect: 'error',
    signal: AbortSignal.any([signal, AbortSignal.timeout(LIST_MS)]),
  }).catch(() => {
    throw modelError(undefined, 'It gave no list of models.');
  });
  const list = ModelList.safeParse(await response.json().catch(() => undefined)).data;
  if (!response.ok && response.status !== 404)
    throw modelError(response.status, 'It gave no list of models.');
  return list?.data ?? [];
}

/** For a request that names no model. A guess among several could be a costly one. */
export async function onlyModel(endpoint: Endpoint, signal: AbortSignal): Promise<string> {
  const ids = (await listModels(endpoint, signal)).map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  const more = ids.length > MAX_NAMED_MODELS ? ` and ${ids.length - MAX_NAMED_MODELS} more` : '';
  const choices = ids.slice(0, MAX_NAMED_MODELS).join(', ') || 'none';
  throw new ProtocolError(
    'PROVIDER_ERROR',
    `Name a model, with --model, config.model or the provider's model in the config file. The endpoint lists: ${choices}${more}.`,
  );
}
