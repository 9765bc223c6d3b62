import type { SharedV4ProviderOptions } from '@ai-sdk/provider';

export interface Markable {
  providerOptions?: SharedV4ProviderOptions | undefined;
}

/** Options that hold only the harness's mark for Anthropic's cache. No other option of a harness reaches the SDK. */
export function cacheMarkOf({ providerOptions }: Markable): SharedV4ProviderOptions | undefined {
  const cacheControl = providerOptions?.anthropic?.cacheControl;
  return cacheControl ? { anthropic: { cacheControl } } : undefined;
}
