import type { ModelApi } from '@harness-runtime/core';
import { type DocumentOf, type EndpointChoice, notFound } from '@harness-runtime/core/internal';
import { modelApiFor } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { COLLECTIONS } from '../collections.ts';
import type { DeploymentOptions } from '../options.ts';
import { OperatorEndpoints } from './operator-endpoints.ts';
import { type OwnEndpoints, TenantEndpoints } from './tenant-endpoints.ts';

export type EndpointSources = Pick<
  DeploymentOptions,
  | 'store'
  | 'endpoints'
  | 'bindings'
  | 'vendorEndpoints'
  | 'sharedEndpoints'
  | 'privateEndpointHosts'
  | 'grants'
>;

export type KeyedEndpoint = DocumentOf<typeof COLLECTIONS.endpoints>;

export interface ChosenEndpoint {
  /** Its `api` is the one in which the endpoint is called. */
  keyed: KeyedEndpoint;
  /** The one in which the harness calls the gateway. Where the two differ, calls are translated. */
  harnessApi: ModelApi;
}

/** Knows which endpoint a provider uses. It reads the store each time, so nothing goes stale. */
export class EndpointDirectory {
  readonly ofOperator: OperatorEndpoints;
  readonly ofTenants: TenantEndpoints;
  readonly #bindings: Map<string, string>;

  constructor(sources: EndpointSources) {
    this.ofOperator = new OperatorEndpoints(sources);
    this.ofTenants = new TenantEndpoints(sources.store);
    this.#bindings = new Map(Object.entries(sources.bindings ?? {}));
  }

  /** Undefined when the provider has none. Throws what `isRefusal` knows when it was given one that it cannot use. */
  async choose(wanted: EndpointChoice): Promise<ChosenEndpoint | undefined> {
    const own = await this.#ofTenant(wanted);
    return this.#spokenBy(wanted, own ?? (await this.#ofOperator(wanted)));
  }

  /** For each call of an execution that began on `first`, whose payer and formats it keeps. Throws MODEL_UNAVAILABLE. */
  async chooseAgain(wanted: EndpointChoice, first: ChosenEndpoint): Promise<KeyedEndpoint> {
    const { id, api, tenant } = first.keyed.endpoint;
    const same = { ...wanted, endpointId: id };
    // A newer default takes over calls that pass through. A translated execution has a model of its first endpoint.
    for (const each of first.harnessApi === api ? [wanted, same] : [same, wanted]) {
      const finding = tenant === undefined ? this.#ofOperator(each) : this.ofTenants.find(tenant, id);
      const now = await finding
        .then((keyed) => this.#spokenBy(wanted, keyed))
        .catch((error) => {
          if (!isRefusal(error)) throw error;
        });
      if (now?.keyed.endpoint.api === api) return now.keyed;
    }
    throw new ProtocolError(
      'MODEL_UNAVAILABLE',
      `The model endpoint "${id}" was deleted, or no longer speaks ${api}. Save one, and run the task again.`,
      { details: { endpointId: id } },
    );
  }

  /** See `Gateway.nameEndpoints`. */
  async name(choices: readonly EndpointChoice[]): Promise<(string | undefined)[]> {
    const ids: (string | undefined)[] = [];
    let ownId: string | undefined;
    for (const wanted of choices) {
      const { endpointId, provider } = wanted;
      const own = await this.#ofTenant(wanted);
      if (endpointId && !own) await this.#ofOperator(wanted);
      const id = endpointId ?? own?.endpoint.id;
      if (ownId && !id && apisOf(wanted).length > 0) {
        throw refusal(
          wanted,
          ownId,
          `The fallback ${provider.manifest.id} would move from the tenant's own endpoint "${ownId}" to the operator's key. Name an endpoint in that fallback.`,
        );
      }
      ownId ??= own?.endpoint.id;
      ids.push(id);
    }
    return ids;
  }

  #spokenBy(wanted: EndpointChoice, keyed: KeyedEndpoint | undefined): ChosenEndpoint | undefined {
    if (!keyed) return undefined;
    const { endpoint } = keyed;
    const apis = apisOf(wanted);
    const [preferred] = apis;
    if (!preferred) {
      const message = `The provider "${wanted.provider.manifest.id}" takes no endpoint, but was given "${endpoint.id}". Take it off that endpoint.`;
      throw refusal(wanted, endpoint.id, message);
    }
    const spoken = modelApiFor(apis, endpoint);
    const isSpoken = apis.includes(spoken);
    const api = isSpoken ? spoken : modelApiFor(['openai'], endpoint);
    const ofVendor = endpoint.source === 'environment' ? this.ofOperator.findFixed(`env-${api}`) : undefined;
    return {
      keyed: ofVendor ?? { ...keyed, endpoint: { ...endpoint, api } },
      harnessApi: isSpoken ? api : preferred,
    };
  }

  /** A tenant's own come first, also before one that the operator has since saved under the same id. */
  async #ofTenant(wanted: EndpointChoice): Promise<KeyedEndpoint | undefined> {
    if (apisOf(wanted).length === 0) return undefined;
    const own = await this.ofTenants.read(wanted.tenant);
    const { endpointId } = wanted;
    if (endpointId === undefined) return defaultOfTenant(wanted, own);
    if (own.deleted.some(({ id }) => id === endpointId)) throw notFound('endpoint', endpointId);
    const named = own.saved.find(({ endpoint }) => endpoint.id === endpointId);
    return named && restricted(wanted, named);
  }

  async #ofOperator(wanted: EndpointChoice): Promise<KeyedEndpoint | undefined> {
    const { tenant, provider, endpointId, hasOwnCredentials } = wanted;
    const providerId = provider.manifest.id;
    const isOpen = (id: string): boolean => this.ofOperator.isOpenTo(tenant, id);
    if (endpointId !== undefined) {
      const named = isOpen(endpointId) && (await this.ofOperator.find(endpointId));
      if (named) return restricted(wanted, named);
      throw notFound('endpoint', endpointId);
    }
    const boundId = this.#bindings.get(providerId);
    if (boundId !== undefined && isOpen(boundId)) {
      const bound = await this.ofOperator.find(boundId);
      if (bound) return bound;
      const message = `The provider "${providerId}" is bound to the endpoint "${boundId}", which does not exist. Change providers.${providerId}.endpoint in the config file.`;
      throw refusal(wanted, boundId, message);
    }
    const all = (await this.ofOperator.list()).filter(({ endpoint }) => isOpen(endpoint.id));
    const saved = all.filter(({ endpoint }) => endpoint.source === 'saved');
    const { listing, spoken, foreign } = defaultsAmong(wanted, saved);
    const [ofVendor] = apisOf(wanted).flatMap((api) =>
      all.filter(({ endpoint }) => endpoint.source === 'environment' && endpoint.api === api),
    );
    return listing ?? ofVendor ?? spoken ?? (hasOwnCredentials ? undefined : foreign);
  }
}

/** Whether `choose` threw this because of what was asked for, and not because of the store. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ProtocolError && ['CAPABILITY_UNSUPPORTED', 'NOT_FOUND'].includes(error.code);
}

function apisOf({ provider }: EndpointChoice): readonly ModelApi[] {
  return provider.settings?.modelApis ?? [];
}

/** The first that lists the provider, and among those that list none, the first that it speaks and the first of all. */
function defaultsAmong(
  wanted: EndpointChoice,
  saved: KeyedEndpoint[],
): Record<'listing' | 'spoken' | 'foreign', KeyedEndpoint | undefined> {
  const apis = apisOf(wanted);
  const forAny = apis.length === 0 ? [] : saved.filter(({ endpoint }) => !endpoint.providers);
  return {
    listing: saved.find(({ endpoint }) => endpoint.providers?.includes(wanted.provider.manifest.id)),
    spoken: forAny.find(({ endpoint }) => apis.includes(modelApiFor(apis, endpoint))),
    foreign: forAny[0],
  };
}

function defaultOfTenant(
  wanted: EndpointChoice,
  { saved, deleted }: OwnEndpoints,
): KeyedEndpoint | undefined {
  const { listing, spoken, foreign } = defaultsAmong(wanted, saved);
  const found = listing ?? spoken ?? foreign;
  const gone = deleted.find(({ providers }) => providers?.includes(wanted.provider.manifest.id) ?? true);
  if (found || !gone) return found;
  throw refusal(
    wanted,
    gone.id,
    `The tenant's endpoint "${gone.id}" was deleted, and its work does not pass to the operator's key unasked. Save another, name one in config.endpoint, or go back to the operator's with POST /v1/endpoints/${gone.id}:release.`,
  );
}

/** An empty list only keeps an endpoint from being a default. */
function restricted(wanted: EndpointChoice, keyed: KeyedEndpoint): KeyedEndpoint {
  const { id, providers = [] } = keyed.endpoint;
  const providerId = wanted.provider.manifest.id;
  if (providers.length === 0 || providers.includes(providerId)) return keyed;
  throw refusal(
    wanted,
    id,
    `The endpoint "${id}" is only for ${providers.join(', ')}, and not for ${providerId}. Name another.`,
  );
}

function refusal({ provider }: EndpointChoice, endpointId: string, message: string): ProtocolError {
  const details = { providerId: provider.manifest.id, endpointId, setting: 'config.endpoint' };
  return new ProtocolError('CAPABILITY_UNSUPPORTED', message, { details });
}
