import type { EffectiveConfig } from '@harness-runtime/protocol';
import type { Services } from '../services.ts';
import { providerChoicesOf } from './preflight.ts';

/** The same config, in which the provider and each fallback name the endpoint that the gateway holds them to. */
export async function nameEndpoints(
  { gateway, providers }: Services,
  tenant: string,
  providerId: string,
  config: EffectiveConfig,
): Promise<EffectiveConfig> {
  if (!gateway) return config;
  const choices = providerChoicesOf(providerId, config);
  const ids = await gateway.nameEndpoints(
    choices.map((each) => ({ tenant, provider: providers.get(each.providerId), endpointId: each.endpoint })),
  );
  const [, ...fallbacks] = choices.map((each, at) => ({ ...each, ...(ids[at] && { endpoint: ids[at] }) }));
  return { ...config, ...(ids[0] && { endpoint: ids[0] }), ...(config.fallbacks && { fallbacks }) };
}
