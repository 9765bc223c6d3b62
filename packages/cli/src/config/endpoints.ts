import type { ModelApi } from '@harness-runtime/core';
import type { DeploymentOptions } from '@harness-runtime/deployment';
import { VENDORS } from '@harness-runtime/providers/internal';
import { UsageError } from '../exit.ts';
import { BaseUrlSchema } from './provider-schema.ts';
import type { ConfigSource } from './read-file.ts';

type GatewaySettings = Pick<DeploymentOptions, 'endpoints' | 'bindings' | 'vendorEndpoints'>;

/** The model endpoints of the config file and the environment. Their keys go to the gateway and nowhere else. */
export function gatewaySettings(source: ConfigSource | undefined): GatewaySettings {
  return {
    ...(source && { bindings: bindingsOf(source), endpoints: endpointsOf(source) }),
    vendorEndpoints: (Object.keys(VENDORS) as ModelApi[]).flatMap((api) => {
      const { urlVariable, keyVariable } = VENDORS[api];
      const [baseUrl, apiKey] = [variable(urlVariable), variable(keyVariable)];
      if (baseUrl && !BaseUrlSchema.safeParse(baseUrl).success)
        throw new UsageError(`${urlVariable} must be a URL that begins with http:// or https://.`);
      // A key that the file sends to an address of its own, such as a router's, must not go to the vendor too.
      const isTaken = Object.values(source?.content.endpoints ?? {}).some(
        (own) => own.baseUrl && own.apiKeyEnv === keyVariable,
      );
      if (isTaken && !baseUrl) return [];
      return baseUrl || apiKey ? [{ api, baseUrl, apiKey }] : [];
    }),
  };
}

function bindingsOf({ content, refuse }: ConfigSource): Record<string, string> {
  const defined = Object.keys(content.endpoints ?? {});
  const bindings = Object.entries(content.providers ?? {}).flatMap(([id, entry]) => {
    if (entry?.endpoint === undefined) return [];
    if (defined.includes(entry.endpoint)) return [[id, entry.endpoint]];
    return refuse(
      ['providers', id, 'endpoint'],
      `names "${entry.endpoint}", which is not under endpoints (defined: ${defined.join(', ') || 'none'}). An endpoint that is saved on the server lists its providers itself`,
    );
  });
  return Object.fromEntries(bindings);
}

function endpointsOf(source: ConfigSource): GatewaySettings['endpoints'] {
  const { content, refuse } = source;
  const endpoints = Object.entries(content.endpoints ?? {}).map(([name, { api, baseUrl, apiKeyEnv }]) => {
    if (!baseUrl && !apiKeyEnv) refuse(['endpoints', name], 'needs a baseUrl, an apiKeyEnv or both');
    const apiKey = apiKeyEnv && keyIn(apiKeyEnv, source, ['endpoints', name]);
    return [name, { api, baseUrl, apiKey }];
  });
  return Object.fromEntries(endpoints);
}

/** `owner` is the section whose `key` names the variable. */
export function keyIn(name: string, source: ConfigSource, owner: string[], key = 'apiKeyEnv'): string {
  return (
    variable(name) ?? source.refuse([...owner, key], `names ${name}, which is not set. Export the key in it`)
  );
}

function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
