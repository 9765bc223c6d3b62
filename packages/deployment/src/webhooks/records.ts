import type { Store } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/store';
import type { Json } from '@harness-runtime/protocol';
import type {
  CreatedWebhook,
  WebhookDelivery,
  WebhookFailure,
  WebhookPayload,
} from '@harness-runtime/protocol/deployment';

export interface WebhookOwner {
  id: string;
  tenant: string;
}

/** An event that has yet to be handed to each webhook of its tenant. */
export interface OutboxEntry {
  id: string;
  tenant: string;
  payload: WebhookPayload;
}

export const OUTBOX = 'webhook-outbox';
export const PAGE_SIZE = 50;

/** One collection of one tenant, whose documents hold their own ids. */
export class Records<Value extends { id: string }> {
  readonly #store: Store;
  readonly #tenant: string;
  readonly #collection: string;

  constructor(store: Store, tenant: string, collection: string) {
    this.#store = store;
    this.#tenant = tenant;
    this.#collection = collection;
  }

  async get(id: string): Promise<Value | undefined> {
    const value = await this.#store.getDocument(this.#tenant, { collection: this.#collection, id });
    return value as Value | undefined;
  }

  save(value: Value): Promise<void> {
    return this.#store.saveDocument(
      this.#tenant,
      { collection: this.#collection, id: value.id },
      value as Json,
    );
  }

  delete(id: string): Promise<boolean> {
    return this.#store.deleteDocument(this.#tenant, { collection: this.#collection, id });
  }

  async page(cursor?: string, limit = PAGE_SIZE): Promise<{ values: Value[]; nextCursor: string | null }> {
    const { values, nextCursor } = await this.#store.listDocuments(this.#tenant, this.#collection, {
      cursor,
      limit,
    });
    return { values: values as Value[], nextCursor };
  }

  /** The newest page comes first, and within a page the oldest value. */
  async *pages(): AsyncGenerator<Value[]> {
    let cursor: string | undefined;
    do {
      const { values, nextCursor } = await this.page(cursor);
      yield values.reverse();
      cursor = nextCursor ?? undefined;
    } while (cursor);
  }
}

/** Names every webhook, since the store lists nothing across tenants. An entry outlives all else of its webhook. */
export const ownersIn = (store: Store): Records<WebhookOwner> =>
  new Records(store, SYSTEM_TENANT, 'webhook-owners');

export const outboxIn = (store: Store): Records<OutboxEntry> => new Records(store, SYSTEM_TENANT, OUTBOX);

export const webhooksOf = (store: Store, tenant: string): Records<CreatedWebhook> =>
  new Records(store, tenant, 'webhooks');

export interface WebhookRecords {
  pending: Records<WebhookDelivery>;
  abandoned: Records<WebhookDelivery>;
  /** Apart from the webhook and from each other, so that no attempt overwrites what another wrote. */
  successes: Records<{ id: string; time: string }>;
  failures: Records<{ id: string; failure: WebhookFailure }>;
}

export const recordsOf = (store: Store, { tenant, id }: WebhookOwner): WebhookRecords => ({
  pending: new Records(store, tenant, `webhook-pending/${id}`),
  abandoned: new Records(store, tenant, `webhook-abandoned/${id}`),
  successes: new Records(store, tenant, 'webhook-successes'),
  failures: new Records(store, tenant, 'webhook-failures'),
});
