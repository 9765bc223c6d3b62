import type { Store } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import type { CreatedWebhook, WebhookDelivery, WebhookFailure } from '@harness-runtime/protocol/deployment';
import { COLLECTIONS, partitionOf } from '../collections.ts';
import { type Records, recordsOf } from '../records.ts';

export type WebhookOwner = DocumentOf<typeof COLLECTIONS.webhookOwners>;
export type OutboxEntry = DocumentOf<typeof COLLECTIONS.webhookOutbox>;

const PAGE_SIZE = 50;

/** The newest page comes first, and within a page the oldest value. */
export async function* pagesOf<Value>(records: Records<Value>): AsyncGenerator<Value[]> {
  for await (const page of records.pages(PAGE_SIZE)) yield page.reverse();
}

export const ownersIn = (store: Store): Records<WebhookOwner> => recordsOf(store, COLLECTIONS.webhookOwners);

export const outboxIn = (store: Store): Records<OutboxEntry> => recordsOf(store, COLLECTIONS.webhookOutbox);

export const webhooksOf = (store: Store, tenant: string): Records<CreatedWebhook> =>
  recordsOf(store, COLLECTIONS.webhooks, tenant);

interface DeliveryRecords {
  pending: Records<WebhookDelivery>;
  abandoned: Records<WebhookDelivery>;
  successes: Records<{ time: string }>;
  failures: Records<{ failure: WebhookFailure }>;
}

export const deliveriesOf = (store: Store, { tenant, id }: WebhookOwner): DeliveryRecords => ({
  pending: recordsOf(store, partitionOf(COLLECTIONS.webhookPending, id), tenant),
  abandoned: recordsOf(store, partitionOf(COLLECTIONS.webhookAbandoned, id), tenant),
  successes: recordsOf(store, COLLECTIONS.webhookSuccesses, tenant),
  failures: recordsOf(store, COLLECTIONS.webhookFailures, tenant),
});
