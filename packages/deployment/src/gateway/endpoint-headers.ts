import type { KeyedEndpoint } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';

/** A list of what goes on, since other names can choose the account that pays or override the method. */
const FORWARDED = [
  /^(accept(-language)?|user-agent|originator|http-referer|x-(app|title|client-request-id))$/,
  /^((session|thread|conversation)[-_]id|x-session-(id|affinity)|x-stainless-.+)$/,
  /^(anthropic-(version|beta)|x-claude-code-.+)$/,
  // Codex's `x-codex-exclude` headers trim fields from a reply, which could hide its usage.
  /^(openai-beta|x-openai-(subagent|internal-codex-responses-lite)|x-codex-(?!exclude).+)$/,
  /^(x-goog-api-client|agent-session-id|x-opencode-session-id|x-initiator|x-interaction-type)$/,
];
const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/;
/** A shorter value, such as `true`, is no secret, and an error may well hold it for other reasons. */
const MIN_SECRET_LENGTH = 8;
const CREDENTIAL = /auth|key|token|secret|password|cookie|credential|signature/;

/** Whether a header of a harness, named in lower case, goes on to the endpoint. */
export function isForwarded(name: string): boolean {
  return FORWARDED.some((pattern) => pattern.test(name));
}

/** The headers of a call. The endpoint's own replace the harness's and the key's, but betas add up. */
export function headersFor(
  { endpoint, apiKey, headers = {} }: KeyedEndpoint,
  ofHarness: Record<string, string> = {},
): Record<string, string> {
  const format = FORMATS[endpoint.api];
  const betas = [ofHarness['anthropic-beta'], headers['anthropic-beta']].filter(Boolean).join(',');
  // Azure's older routes take a key in this header alone. A JWT is a Microsoft Entra token, and no key.
  const isAzureKey = AZURE_HOST.test(new URL(endpoint.baseUrl).hostname) && !apiKey?.startsWith('eyJ');
  return {
    ...format.defaultHeaders,
    ...ofHarness,
    ...(apiKey && format.keyHeader(apiKey)),
    ...(apiKey && isAzureKey && endpoint.api.startsWith('openai') && { 'api-key': apiKey }),
    ...headers,
    ...(betas && { 'anthropic-beta': betas }),
  };
}

/**
 * What no error may show: the key, and each header that a harness could not have sent itself, less its scheme.
 * Any other reply loses only credentials, since a model may well write a value such as the name of a project.
 */
export function secretsOf({ apiKey, headers = {} }: KeyedEndpoint, isError: boolean): string[] {
  const values = Object.entries(headers)
    .filter(([name]) => !isForwarded(name) && (isError || CREDENTIAL.test(name)))
    .map(([, value]) => value.replace(/^(Bearer|Basic) +/i, ''))
    .filter((value) => value.length >= MIN_SECRET_LENGTH);
  return apiKey ? [apiKey, ...values] : values;
}
