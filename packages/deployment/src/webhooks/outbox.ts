import type { StoredDocument } from '@harness-runtime/core';
import { type Commit, SYSTEM_TENANT } from '@harness-runtime/core/internal';
import type { Json } from '@harness-runtime/protocol';
import { COLLECTIONS } from '../collections.ts';
import type { DeliveryOptions } from './attempt.ts';
import { Job } from './job.ts';
import { isWebhookEvent, payloadOf } from './payload.ts';
import {
  deliveriesOf,
  type OutboxEntry,
  outboxIn,
  ownersIn,
  pagesOf,
  type WebhookOwner,
  webhooksOf,
} from './records.ts';
import { Sender } from './sender.ts';

/** What puts each event that a webhook may want in the outbox, in the commit that records it. */
export function outboxDocuments({ tenant, events, execution }: Commit): StoredDocument[] {
  return events.filter(isWebhookEvent).map((event) => {
    const entry: OutboxEntry = { id: event.id, tenant, payload: payloadOf(event, execution) };
    return {
      tenant: SYSTEM_TENANT,
      collection: COLLECTIONS.webhookOutbox.name,
      id: event.id,
      value: entry as unknown as Json,
    };
  });
}

/** Hands each event in the outbox to the senders of its tenant's webhooks. One node at a time has one. */
export class Outbox {
  readonly #options: DeliveryOptions;
  /** By tenant, then by webhook. */
  readonly #senders = new Map<string, Map<string, Sender>>();
  readonly #job: Job;
  readonly #unwatches: (() => void)[];
  #handingOver: Promise<unknown> = Promise.resolve();
  #isLoaded = false;

  constructor(options: DeliveryOptions) {
    const { store, logger } = options;
    this.#options = options;
    this.#job = new Job(
      () => this.#drain(),
      (err) => logger?.error({ err }, 'could not read the webhook outbox'),
    );
    this.#unwatches = [
      store.watchDocuments(COLLECTIONS.webhookOutbox.name, () => this.#job.wake()),
      // Should a notification from another node be missed, a new webhook gets its sender with its first event.
      store.watchDocuments(COLLECTIONS.webhooks.name, (changed) => changed && this.#senderOf(changed).wake()),
    ];
    this.#job.wake();
  }

  /** Recovery ends executions before the webhooks are known, so until then every tenant may have one. */
  mayHaveWebhook(tenant: string): boolean {
    return !this.#isLoaded || this.#senders.has(tenant);
  }

  async stop(): Promise<void> {
    for (const unwatch of this.#unwatches) unwatch();
    await this.#job.stop();
    const senders = [...this.#senders.values()].flatMap((ofTenant) => [...ofTenant.values()]);
    await Promise.all(senders.map((sender) => sender.stop()));
  }

  /** For a tenant whose webhooks are deleted. Resolves once nothing more is sent or written for it. */
  async forget(tenant: string): Promise<void> {
    await this.#handingOver;
    const senders = [...(this.#senders.get(tenant)?.values() ?? [])];
    this.#senders.delete(tenant);
    await Promise.all(senders.map((sender) => sender.cutOff()));
  }

  /** It looks after the webhook until it finds it deleted. */
  #senderOf({ tenant, id }: WebhookOwner): Sender {
    const senders = this.#senders.get(tenant) ?? new Map<string, Sender>();
    const forget = (): void => {
      const current = this.#senders.get(tenant);
      if (current?.delete(id) && current.size === 0) this.#senders.delete(tenant);
    };
    const sender = senders.get(id) ?? new Sender({ tenant, id }, this.#options, forget);
    this.#senders.set(tenant, senders.set(id, sender));
    return sender;
  }

  async #drain(): Promise<void> {
    const { store, lease } = this.#options;
    if (!this.#isLoaded) {
      for await (const owner of ownersIn(store).all()) this.#senderOf(owner).wake();
      this.#isLoaded = true;
    }
    for await (const page of pagesOf(outboxIn(store))) {
      if (lease.isOver()) return;
      const handing = page.map((entry) => this.#handOver(entry));
      this.#handingOver = Promise.allSettled(handing);
      await Promise.all(handing);
    }
  }

  async #handOver({ id, tenant, payload }: OutboxEntry): Promise<void> {
    const { store, lease } = this.#options;
    const { values } = await webhooksOf(store, tenant).page({});
    if (lease.isOver()) return;
    const owners = values
      .filter(({ events }) => events.includes(payload.type))
      .map(({ id }) => ({ tenant, id }));
    const delivery = { id, payload, attempts: 0, nextAttemptAt: new Date().toISOString() };
    await Promise.all(owners.map((owner) => deliveriesOf(store, owner).pending.save(id, delivery)));
    await outboxIn(store).remove(id);
    for (const owner of owners) this.#senderOf(owner).wake();
  }
}
