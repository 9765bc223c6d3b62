import type { ModelApi } from '@harness-runtime/core';
import type { DocumentOf, EndpointChoice } from '@harness-runtime/core/internal';
import { modelApiFor } from '@harness-runtime/formats/internal';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { type Endpoint, EndpointHeadersSchema } from '@harness-runtime/protocol/deployment';
import { COLLECTIONS } from '../collections.ts';
import type { DeploymentOptions, EndpointSettings } from '../options.ts';
import { type Records, recordsOf } from '../records.ts';
import { FORMATS } from './formats/index.ts';

export type EndpointSources = Pick<DeploymentOptions, 'store' | 'endpoints' | 'bindings' | 'vendorEndpoints'>;

export type KeyedEndpoint = DocumentOf<typeof COLLECTIONS.endpoints>;

export interface ChosenEndpoint {
  /** Its `api` is the one in which the endpoint is called. */
  keyed: KeyedEndpoint;
  /** The one in which the harness calls the gateway. Where the two differ, calls are translated. */
  harnessApi: ModelApi;
}

/** Knows every endpoint, and which one a provider uses. It reads the store each time, so nothing goes stale. */
export class EndpointDirectory {
  readonly #saved: Records<KeyedEndpoint>;
  readonly #fixed: KeyedEndpoint[];
  readonly #bindings: Map<string, string>;

  constructor({ store, endpoints = {}, bindings = {}, vendorEndpoints = [] }: EndpointSources) {
    this.#saved = recordsOf(store, COLLECTIONS.endpoints);
    this.#bindings = new Map(Object.entries(bindings));
    this.#fixed = [
      ...Object.entries(endpoints).map(([id, settings]) => fixed(id, 'config', settings)),
      ...vendorEndpoints.map((settings) => fixed(`env-${settings.api}`, 'environment', settings)),
    ];
  }

  async list(): Promise<KeyedEndpoint[]> {
    return [...(await this.#listSaved()), ...this.#fixed];
  }

  async find(id: string): Promise<KeyedEndpoint | undefined> {
    return this.#findFixed(id) ?? this.#saved.get(id);
  }

  /** Saves what `change` makes of the endpoint that has this id, with no other write between. */
  save(id: string, change: (earlier: KeyedEndpoint | undefined) => KeyedEndpoint): Promise<KeyedEndpoint> {
    return this.#saved.update(id, (saved) => change(this.#findFixed(id) ?? saved));
  }

  delete(id: string): Promise<boolean> {
    return this.#saved.remove(id);
  }

  /** Undefined when the provider has none. Throws CAPABILITY_UNSUPPORTED when it was given one that it cannot use. */
  async choose(wanted: EndpointChoice): Promise<ChosenEndpoint | undefined> {
    const { manifest, settings } = wanted.provider;
    const apis = settings?.modelApis ?? [];
    const keyed = await this.#assigned(wanted, apis);
    if (!keyed) return undefined;
    const [preferred] = apis;
    if (!preferred) return refuseAnyEndpoint(manifest.id, keyed);
    const spoken = modelApiFor(apis, keyed.endpoint);
    const isSpoken = apis.includes(spoken);
    const api = isSpoken ? spoken : modelApiFor(['openai'], keyed.endpoint);
    const ofVendor = keyed.endpoint.source === 'environment' ? this.#findFixed(`env-${api}`) : undefined;
    return {
      keyed: ofVendor ?? { ...keyed, endpoint: { ...keyed.endpoint, api } },
      harnessApi: isSpoken ? api : preferred,
    };
  }

  /** For each call of an execution that began on `first`, whose formats it keeps. Throws MODEL_UNAVAILABLE. */
  async chooseAgain(wanted: EndpointChoice, first: ChosenEndpoint): Promise<KeyedEndpoint> {
    const { api } = first.keyed.endpoint;
    const now = await this.choose(wanted).catch((error) => {
      if (error instanceof ProtocolError && error.code === 'CAPABILITY_UNSUPPORTED') return undefined;
      throw error;
    });
    if (now?.keyed.endpoint.api === api) return now.keyed;
    throw new ProtocolError(
      'MODEL_UNAVAILABLE',
      `The provider "${wanted.provider.manifest.id}" no longer has an endpoint that speaks ${api}. Save one, and run the task again.`,
    );
  }

  async #assigned(
    { provider, hasOwnCredentials }: EndpointChoice,
    apis: readonly ModelApi[],
  ): Promise<KeyedEndpoint | undefined> {
    const providerId = provider.manifest.id;
    const speaks = ({ endpoint }: KeyedEndpoint): boolean => apis.includes(modelApiFor(apis, endpoint));
    const boundId = this.#bindings.get(providerId);
    if (boundId !== undefined) {
      const bound = await this.find(boundId);
      if (bound) return bound;
      throw new ProtocolError(
        'CAPABILITY_UNSUPPORTED',
        `The provider "${providerId}" is bound to the endpoint "${boundId}", which does not exist. Change providers.${providerId}.endpoint in the config file.`,
        { details: { providerId, endpointId: boundId } },
      );
    }
    const saved = await this.#listSaved();
    const listing = saved.find(({ endpoint }) => endpoint.providers?.includes(providerId));
    if (listing || apis.length === 0) return listing;
    const [ofVendor] = apis.flatMap((api) =>
      this.#fixed.filter(({ endpoint }) => endpoint.source === 'environment' && endpoint.api === api),
    );
    const forAny = saved.filter(({ endpoint }) => !endpoint.providers);
    return ofVendor ?? forAny.find(speaks) ?? (hasOwnCredentials ? undefined : forAny[0]);
  }

  #findFixed(id: string): KeyedEndpoint | undefined {
    return this.#fixed.find(({ endpoint }) => endpoint.id === id);
  }

  /** Newest first. One whose id the config file has since taken is passed over. */
  async #listSaved(): Promise<KeyedEndpoint[]> {
    const saved = await Array.fromAsync(this.#saved.all());
    return saved.filter(({ endpoint }) => !this.#findFixed(endpoint.id));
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

function refuseAnyEndpoint(providerId: string, { endpoint }: KeyedEndpoint): never {
  throw new ProtocolError(
    'CAPABILITY_UNSUPPORTED',
    `The provider "${providerId}" takes no endpoint, but was given "${endpoint.id}". Take it off that endpoint.`,
    { details: { providerId, endpointId: endpoint.id } },
  );
}
