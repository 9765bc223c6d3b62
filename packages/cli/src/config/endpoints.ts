import type { ModelApi } from '@harness-runtime/core';
import type { DeploymentOptions, EndpointSettings } from '@harness-runtime/deployment';
import { EndpointHeadersSchema } from '@harness-runtime/protocol/deployment';
import type { NoKeys } from '@harness-runtime/protocol/internal';
import { VENDORS } from '@harness-runtime/providers/internal';
import { UsageError } from '../exit.ts';
import { BaseUrlSchema } from './provider-schema.ts';
import type { ConfigSource } from './read-file.ts';

type GatewaySettings = Pick<DeploymentOptions, 'endpoints' | 'bindings' | 'vendorEndpoints'>;

const VARIABLE = /\$\{([^}]*)\}/g;
const BARE_VARIABLE = /(^|\s)\$[A-Z_][A-Z\d_]*(\s|$)/;

/** The model endpoints of the config file and the environment. Their keys go to the gateway and nowhere else. */
export function gatewaySettings(source: ConfigSource | undefined): GatewaySettings {
  return {
    ...(source && { bindings: bindingsOf(source), endpoints: endpointsOf(source) }),
    vendorEndpoints: (Object.keys(VENDORS) as ModelApi[]).flatMap((api) => vendorEndpoint(api, source)),
  };
}

function vendorEndpoint(api: ModelApi, source: ConfigSource | undefined): EndpointSettings[] {
  const { urlVariable, keyVariable, tokenVariable } = VENDORS[api];
  const baseUrl = variable(urlVariable);
  if (baseUrl && !BaseUrlSchema.safeParse(baseUrl).success)
    throw new UsageError(`${urlVariable} must be a URL that begins with http:// or https://.`);
  // A key that the file sends to an address of its own, such as a router's, must not go to the vendor too.
  const taken = Object.values(source?.content.endpoints ?? {})
    .filter((own) => own.baseUrl)
    .flatMap((own) => [own.apiKeyEnv, ...variablesIn(own.headers)]);
  const [apiKey, token] = [keyVariable, tokenVariable].map((name) =>
    name && (baseUrl || !taken.includes(name)) ? variable(name) : undefined,
  );
  if (!baseUrl && !apiKey && !token) return [];
  const headers = { ...(token && { authorization: `Bearer ${token}` }), ...vendorHeaders(api) };
  return [{ api, baseUrl, apiKey, headers }];
}

/** Those that the vendor's own SDK takes from the environment. */
function vendorHeaders(api: ModelApi): Record<string, string> {
  const { headerVariables = {}, headersVariable } = VENDORS[api];
  const single = Object.entries(headerVariables).map(([header, name]) => [header, variable(name)]);
  const lines = (headersVariable && variable(headersVariable)?.split('\n')) || [];
  const listed = lines
    .filter((line) => line.trim())
    .map((line) => {
      const [, name, value] = /^\s*([^\s:]+)\s*:(.*)$/s.exec(line) ?? [];
      if (name) return [name.toLowerCase(), value?.trim()];
      throw new UsageError(`${headersVariable} must hold one "Name: value" on each line.`);
    });
  const { data, error } = EndpointHeadersSchema.safeParse(Object.fromEntries(listed));
  if (data) return { ...Object.fromEntries(single.filter(([, value]) => value)), ...data };
  const [{ path, message } = { path: [], message: '' }] = error.issues;
  throw new UsageError(`In ${headersVariable}, ${[...path, message].join(' ')}.`);
}

function variablesIn(headers: Record<string, string> = {}): (string | undefined)[] {
  return Object.values(headers).flatMap((value) => [...value.matchAll(VARIABLE)].map(([, name]) => name));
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
  const endpoints = Object.entries(content.endpoints ?? {}).map(([name, own]) => {
    const { api, baseUrl, apiKeyEnv, headers: written, ...unread } = own;
    unread satisfies NoKeys;
    const owner = ['endpoints', name];
    if (!baseUrl && !apiKeyEnv && !written) refuse(owner, 'needs a baseUrl, an apiKeyEnv or both');
    const apiKey = apiKeyEnv && keyIn(apiKeyEnv, source, owner);
    for (const [header, value] of Object.entries(written ?? {})) {
      if (BARE_VARIABLE.test(value))
        refuse(
          [...owner, 'headers', header],
          `names a variable without braces, so its name would be sent. Write \${NAME}`,
        );
    }
    const headers = Object.entries(written ?? {}).map(([header, value]) => [
      header,
      value.replace(VARIABLE, (_whole, named) => keyIn(named, source, [...owner, 'headers'], header)),
    ]);
    return [name, { api, baseUrl, apiKey, headers: Object.fromEntries(headers) }];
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
