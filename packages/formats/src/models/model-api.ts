import type { SaveEndpointRequest } from '@harness-runtime/protocol/deployment';

export type ModelApi = SaveEndpointRequest['api'];

/** OpenAI's own address, or one of its regional ones. An endpoint with no address is the vendor's. */
export function isOpenAiAddress(baseUrl: string | undefined): boolean {
  return !baseUrl || /^([a-z]+\.)?api\.openai\.com$/.test(URL.parse(baseUrl)?.hostname ?? '');
}

/**
 * The API in which a harness that speaks `spoken` calls this endpoint. It is the endpoint's own, or else the first
 * that is spoken. At OpenAI, Responses replaces Chat Completions, where current models refuse tools.
 */
export function modelApiFor(
  spoken: readonly ModelApi[],
  endpoint: { api?: ModelApi | undefined; baseUrl?: string | undefined } = {},
): ModelApi {
  const api = endpoint.api ?? spoken[0] ?? 'openai-chat';
  const takesResponses = spoken.includes('openai') && isOpenAiAddress(endpoint.baseUrl);
  return api === 'openai-chat' && takesResponses ? 'openai' : api;
}
