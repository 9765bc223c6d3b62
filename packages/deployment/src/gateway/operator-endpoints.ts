import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { type Endpoint, EndpointHeadersSchema } from '@harness-runtime/protocol/deployment';
import { grantOf, OPERATOR_TENANT } from '../access/grants.ts';
import { COLLECTIONS } from '../collections.ts';
import type { EndpointSettings } from '../options.ts';
import { type Records, recordsOf } from '../records.ts';
import type { EndpointSources, KeyedEndpoint } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';

/** The endpoints whose keys are the operator's: those that an admin saved, and those of the config file and the environment. */
export class OperatorEndpoints {
  readonly #saved: Records<KeyedEndpoint>;
  readonly #fixed: KeyedEndpoint[];
  readonly #sharing: Pick<EndpointSources, 'sharedEndpoints' | 'grants'>;

  constructor({ store, endpoints = {}, vendorEndpoints = [], sharedEndpoints, grants }: EndpointSources) {
    this.#saved = recordsOf(store, COLLECTIONS.endpoints);
    this.#sharing = { sharedEndpoints, grants };
    this.#fixed = [
      ...Object.entries(endpoints).map(([id, settings]) => fixed(id, 'config', settings)),
      ...vendorEndpoints.map((settings) => fixed(`env-${settings.api}`, 'environment', settings)),
    ];
  }

  /** The saved ones come first, newest first. One whose id the config file has since taken is passed over. */
  async list(): Promise<KeyedEndpoint[]> {
    const saved = await Array.fromAsync(this.#saved.all());
    return [...saved.filter(({ endpoint }) => !this.findFixed(endpoint.id)), ...this.#fixed];
  }

  async find(id: string): Promise<KeyedEndpoint | undefined> {
    return this.findFixed(id) ?? this.#saved.get(id);
  }

  findFixed(id: string): KeyedEndpoint | undefined {
    return this.#fixed.find(({ endpoint }) => endpoint.id === id);
  }

  /** Saves what `change` makes of the endpoint that has this id, with no other write between. */
  save(id: string, change: (earlier: KeyedEndpoint | undefined) => KeyedEndpoint): Promise<KeyedEndpoint> {
    return this.#saved.update(id, (saved) => change(this.findFixed(id) ?? saved));
  }

  delete(id: string): Promise<boolean> {
    return this.#saved.remove(id);
  }

  /** To a tenant that may not use an endpoint, it does not exist. */
  isOpenTo(tenant: string, id: string): boolean {
    const { sharedEndpoints, grants } = this.#sharing;
    if (!sharedEndpoints || tenant === OPERATOR_TENANT || tenant === SYSTEM_TENANT) return true;
    return [...sharedEndpoints, ...(grantOf(grants, tenant).endpoints ?? [])].includes(id);
  }
}

function fixed(id: string, source: Endpoint['source'], settings: EndpointSettings): KeyedEndpoint {
  const { api } = settings;
  const baseUrl = settings.baseUrl || FORMATS[api].defaultBaseUrl;
  const url = URL.parse(baseUrl);
  const hasQuery = !/^(\?api-version=[\w.-]+)?$/.test(url?.search ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || hasQuery) {
    throw new ProtocolError(
      'VALIDATION_ERROR',
      `The base URL of the model endpoint "${id}" must be an http or https URL with no user or password, and no query but api-version. Correct it in the ${source === 'config' ? 'config file' : source}.`,
    );
  }
  const apiKey = settings.apiKey?.trim();
  const headers = validateRequest(EndpointHeadersSchema, settings.headers ?? {}, `endpoints.${id}.headers`);
  const hasApiKey =
    Boolean(apiKey) || Object.keys(headers).some((name) => /^authorization$|api-key$/i.test(name));
  return withHeaders({ endpoint: { id, api, baseUrl, hasApiKey, source }, apiKey }, headers);
}

export function withHeaders(keyed: KeyedEndpoint, given: Record<string, string>): KeyedEndpoint {
  const entries = Object.entries(given).map(([name, value]) => [name.toLowerCase(), value.trim()] as const);
  if (entries.length === 0) return keyed;
  const endpoint = { ...keyed.endpoint, headerNames: entries.map(([name]) => name) };
  return { ...keyed, endpoint, headers: Object.fromEntries(entries) };
}
