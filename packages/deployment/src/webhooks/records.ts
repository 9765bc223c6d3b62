import type { Store } from '@harness-runtime/core';
import type {
  CreatedWebhook,
  WebhookDelivery,
  WebhookFailure,
  WebhookPayload,
} from '@harness-runtime/protocol/deployment';
import { type Records, recordsOf } from '../records.ts';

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
export const WEBHOOKS = 'webhooks';
const PAGE_SIZE = 50;

/** The newest page comes first, and within a page the oldest value. */
export async function* pagesOf<Value>(records: Records<Value>): AsyncGenerator<Value[]> {
  for await (const page of records.pages(PAGE_SIZE)) yield page.reverse();
}

/** Names every webhook, since the store lists nothing across tenants. An entry outlives all else of its webhook. */
export const ownersIn = (store: Store): Records<WebhookOwner> => recordsOf(store, 'webhook-owners');

export const outboxIn = (store: Store): Records<OutboxEntry> => recordsOf(store, OUTBOX);

export const webhooksOf = (store: Store, tenant: string): Records<CreatedWebhook> =>
  recordsOf(store, WEBHOOKS, tenant);

interface DeliveryRecords {
  pending: Records<WebhookDelivery>;
  abandoned: Records<WebhookDelivery>;
  /** Apart from the webhook and from each other, so that no attempt overwrites what another wrote. */
  successes: Records<{ time: string }>;
  failures: Records<{ failure: WebhookFailure }>;
}

export const deliveriesOf = (store: Store, { tenant, id }: WebhookOwner): DeliveryRecords => ({
  pending: recordsOf(store, `webhook-pending/${id}`, tenant),
  abandoned: recordsOf(store, `webhook-abandoned/${id}`, tenant),
  successes: recordsOf(store, 'webhook-successes', tenant),
  failures: recordsOf(store, 'webhook-failures', tenant),
});
