import type { Store } from '@harness-runtime/core';
import { type DocumentOf, type Documents, documentsOf, SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { OPERATOR_TENANT } from '../access/grants.ts';
import { COLLECTIONS } from '../collections.ts';
import type { KeyedEndpoint } from './endpoint-directory.ts';

const MAX_ENDPOINTS = 32;
/** All of a tenant's endpoints are read for each call. Few servers take more than this in all. */
const MAX_HEADERS_LENGTH = 16 * 2 ** 10;
const MAX_DELETED = 100;
const DOCUMENT = 'all';

export type OwnEndpoints = DocumentOf<typeof COLLECTIONS.tenantEndpoints>;

const NONE: OwnEndpoints = { saved: [], deleted: [] };

/** The endpoints that tenants have saved with keys of their own. */
export class TenantEndpoints {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  async read(tenant: string): Promise<OwnEndpoints> {
    if (tenant === OPERATOR_TENANT || tenant === SYSTEM_TENANT) return NONE;
    return (await this.#documentsOf(tenant).get(DOCUMENT)) ?? NONE;
  }

  async find(tenant: string, id: string): Promise<KeyedEndpoint | undefined> {
    return (await this.read(tenant)).saved.find(({ endpoint }) => endpoint.id === id);
  }

  /** Saves what `change` makes of the endpoint that has this id, with no other write between. */
  async save(
    tenant: string,
    id: string,
    change: (earlier: KeyedEndpoint | undefined) => KeyedEndpoint,
  ): Promise<KeyedEndpoint> {
    const { saved } = await this.#documentsOf(tenant).update(DOCUMENT, (own = NONE) => {
      const at = own.saved.findIndex(({ endpoint }) => endpoint.id === id);
      if (at < 0 && own.saved.length >= MAX_ENDPOINTS)
        throw new ProtocolError(
          'INVALID_STATE',
          `A tenant may have ${MAX_ENDPOINTS} endpoints. Delete one first.`,
        );
      const changed = change(own.saved[at]);
      if (
        Object.entries(changed.headers ?? {})
          .flat()
          .join('').length > MAX_HEADERS_LENGTH
      )
        throw new ProtocolError(
          'VALIDATION_ERROR',
          `Invalid request: headers: they may have ${MAX_HEADERS_LENGTH} characters in all.`,
        );
      const keyed = { ...changed, endpoint: { ...changed.endpoint, tenant } };
      return { ...without(own, id), saved: at < 0 ? [keyed, ...own.saved] : own.saved.with(at, keyed) };
    });
    return saved.find(({ endpoint }) => endpoint.id === id) as KeyedEndpoint;
  }

  /** Its address and its secrets go. Its id and its providers are kept until `release`. */
  async delete(tenant: string, id: string): Promise<void> {
    await this.#documentsOf(tenant).update(DOCUMENT, (own) => {
      const found = own?.saved.find(({ endpoint }) => endpoint.id === id);
      if (!own || !found) return own;
      const { providers } = found.endpoint;
      const { saved, deleted } = without(own, id);
      return { saved, deleted: [{ id, ...(providers && { providers }) }, ...deleted].slice(0, MAX_DELETED) };
    });
  }

  /** Leaves no trace of it. False if there was none. */
  async release(tenant: string, id: string): Promise<boolean> {
    const { saved, deleted } = await this.read(tenant);
    if (![...saved.map(({ endpoint }) => endpoint), ...deleted].some((each) => each.id === id)) return false;
    await this.#documentsOf(tenant).update(DOCUMENT, (own) => own && without(own, id));
    return true;
  }

  #documentsOf(tenant: string): Documents<OwnEndpoints> {
    return documentsOf(this.#store, COLLECTIONS.tenantEndpoints, tenant);
  }
}

function without({ saved, deleted }: OwnEndpoints, id: string): OwnEndpoints {
  return {
    saved: saved.filter(({ endpoint }) => endpoint.id !== id),
    deleted: deleted.filter((each) => each.id !== id),
  };
}
