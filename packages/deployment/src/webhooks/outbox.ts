import type { Commit, Observer, StoredDocument } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/store';
import type { Json } from '@harness-runtime/protocol';
import type { DeliveryOptions } from './attempt.ts';
import { Job } from './job.ts';
import { isWebhookEvent, payloadOf } from './payload.ts';
import {
  OUTBOX,
  type OutboxEntry,
  outboxIn,
  ownersIn,
  recordsOf,
  type WebhookOwner,
  webhooksOf,
} from './records.ts';
import { Sender } from './sender.ts';

/** Saves each event in the commit that records it, and then hands it to the senders of its tenant's webhooks. */
export class Outbox implements Observer {
  readonly #options: DeliveryOptions;
  /** By tenant, then by webhook. It is the only cache: a commit cannot wait to ask the store who has webhooks. */
  readonly #senders = new Map<string, Map<string, Sender>>();
  readonly #saved = new WeakSet<Commit>();
  readonly #job: Job;
  #isLoaded = false;

  constructor(options: DeliveryOptions) {
    this.#options = options;
    this.#job = new Job(
      () => this.#drain(),
      (err) => options.logger?.error({ err }, 'could not read the webhook outbox'),
    );
    this.#job.wake();
  }

  documentsFor(commit: Commit): StoredDocument[] {
    const { tenant, events, execution } = commit;
    // Recovery ends executions before the webhooks are known, so until then every tenant may have one.
    if (this.#isLoaded && !this.#senders.has(tenant)) return [];
    return events.filter(isWebhookEvent).map((event) => {
      this.#saved.add(commit);
      const entry: OutboxEntry = { id: event.id, tenant, payload: payloadOf(event, execution) };
      return { tenant: SYSTEM_TENANT, collection: OUTBOX, id: event.id, value: entry as unknown as Json };
    });
  }

  committed(commit: Commit): void {
    if (this.#saved.has(commit)) this.#job.wake();
  }

  /** Has a webhook looked after, until its sender finds it deleted. */
  watch({ tenant, id }: WebhookOwner): Sender {
    const senders = this.#senders.get(tenant) ?? new Map<string, Sender>();
    const forget = (): void => {
      const current = this.#senders.get(tenant);
      if (current?.delete(id) && current.size === 0) this.#senders.delete(tenant);
    };
    const sender = senders.get(id) ?? new Sender({ tenant, id }, this.#options, forget);
    this.#senders.set(tenant, senders.set(id, sender));
    return sender;
  }

  async stop(): Promise<void> {
    await this.#job.stop();
    const senders = [...this.#senders.values()].flatMap((ofTenant) => [...ofTenant.values()]);
    await Promise.all(senders.map((sender) => sender.stop()));
  }

  async #drain(): Promise<void> {
    const { store, closed } = this.#options;
    if (!this.#isLoaded) {
      for await (const page of ownersIn(store).pages()) for (const owner of page) this.watch(owner).wake();
      this.#isLoaded = true;
    }
    for await (const page of outboxIn(store).pages()) {
      if (closed.aborted) return;
      await Promise.all(page.map((entry) => this.#handOver(entry)));
    }
  }

  async #handOver({ id, tenant, payload }: OutboxEntry): Promise<void> {
    const { store } = this.#options;
    const { values } = await webhooksOf(store, tenant).page();
    const owners = values
      .filter(({ events }) => events.includes(payload.type))
      .map(({ id }) => ({ tenant, id }));
    const delivery = { id, payload, attempts: 0, nextAttemptAt: new Date().toISOString() };
    await Promise.all(owners.map((owner) => recordsOf(store, owner).pending.save(delivery)));
    await outboxIn(store).delete(id);
    for (const owner of owners) this.watch(owner).wake();
  }
}
