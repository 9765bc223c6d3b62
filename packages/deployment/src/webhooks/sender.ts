import { attempt, type DeliveryOptions, dueTimeOf } from './attempt.ts';
import { Job } from './job.ts';
import { deliveriesOf, ownersIn, pagesOf, type WebhookOwner, webhooksOf } from './records.ts';

const ATTEMPTS_AT_ONCE = 4;
/** The rest between two readings of a whole backlog, for each page of it, so a large one cannot hog the store. */
const REST_PER_PAGE_MS = 20;
const AFTER_ERROR_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Works off what one webhook is owed. It holds one page in memory, and waits for no other webhook. */
export class Sender {
  readonly #owner: WebhookOwner;
  readonly #options: DeliveryOptions;
  readonly #onRemoved: () => void;
  readonly #job = new Job(
    () => this.#pass(),
    (error) => this.#recoverFrom(error),
  );
  readonly #attempts = new Map<string, Promise<void>>();
  readonly #cutOff = new AbortController();
  #readsAll = true;
  #restsUntil = 0;
  #alarm: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(owner: WebhookOwner, options: DeliveryOptions, onRemoved: () => void) {
    this.#owner = owner;
    const ended = AbortSignal.any([options.lease.ended, this.#cutOff.signal]);
    this.#options = { ...options, lease: { ended, isOver: () => ended.aborted || options.lease.isOver() } };
    this.#onRemoved = onRemoved;
  }

  /** Call it when a delivery was added, or the webhook was deleted. */
  wake(): void {
    this.#job.wake();
  }

  async stop(): Promise<void> {
    await this.#job.stop();
    await Promise.all(this.#attempts.values());
    clearTimeout(this.#alarm?.timer);
  }

  /** Stops without waiting for the receiver. */
  cutOff(): Promise<void> {
    this.#cutOff.abort();
    return this.stop();
  }

  async #pass(): Promise<void> {
    const { store, lease } = this.#options;
    if (!(await webhooksOf(store, this.#owner.tenant).get(this.#owner.id))) return this.#remove();
    const readsAll = this.#readsAll;
    this.#readsAll = false;
    let pages = 0;
    let nextDue = Number.POSITIVE_INFINITY;
    for await (const page of pagesOf(deliveriesOf(store, this.#owner).pending)) {
      pages += 1;
      for (const delivery of page) {
        const due = dueTimeOf(delivery);
        if (due > Date.now()) nextDue = Math.min(nextDue, due);
        else await this.#start(delivery.id);
      }
      if (lease.isOver()) return;
      // New deliveries come first, and an earlier pass has seen all that lies beyond one that was tried.
      if (!readsAll && page.some(({ attempts }) => attempts > 0)) break;
    }
    if (readsAll) this.#restsUntil = Date.now() + pages * REST_PER_PAGE_MS;
    this.#readAllAt(nextDue);
  }

  async #start(id: string): Promise<void> {
    if (this.#attempts.has(id)) return;
    while (this.#attempts.size >= ATTEMPTS_AT_ONCE) await Promise.race(this.#attempts.values());
    const over = attempt(this.#owner, id, this.#options)
      .then((due) => this.#readAllAt(due ?? Number.POSITIVE_INFINITY))
      .catch((error) => this.#recoverFrom(error))
      .finally(() => this.#attempts.delete(id));
    this.#attempts.set(id, over);
  }

  #readAllAt(due: number): void {
    const at = Math.max(due, this.#restsUntil);
    if (at >= (this.#alarm?.at ?? Number.POSITIVE_INFINITY)) return;
    clearTimeout(this.#alarm?.timer);
    const ring = (): void => {
      this.#alarm = undefined;
      this.#readsAll = true;
      this.wake();
    };
    this.#alarm = {
      at,
      timer: setTimeout(ring, Math.min(Math.max(at - Date.now(), 0), LONGEST_TIMER_MS)).unref(),
    };
  }

  #recoverFrom(err: unknown): void {
    this.#options.logger?.error({ err, webhookId: this.#owner.id }, 'could not record a webhook delivery');
    this.#readAllAt(Date.now() + AFTER_ERROR_MS);
  }

  async #remove(): Promise<void> {
    const { store, lease } = this.#options;
    const { id } = this.#owner;
    await Promise.all(this.#attempts.values());
    clearTimeout(this.#alarm?.timer);
    this.#alarm = undefined;
    const { pending, abandoned, successes, failures } = deliveriesOf(store, this.#owner);
    for (const deliveries of [pending, abandoned]) {
      for await (const page of pagesOf(deliveries)) {
        if (lease.isOver()) return;
        await Promise.all(page.map((delivery) => deliveries.remove(delivery.id)));
      }
    }
    await Promise.all([successes.remove(id), failures.remove(id)]);
    await ownersIn(store).remove(id);
    this.#onRemoved();
  }
}
