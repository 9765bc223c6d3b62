import { randomUUID } from 'node:crypto';
import type { Logger, Store, UsageEntry } from '@harness-runtime/core';
import type { DocumentOf } from '@harness-runtime/core/internal';
import { USAGE_AMOUNTS, usageAmounts, withoutFreeText } from '@harness-runtime/core/internal';
import { COLLECTIONS } from '../collections.ts';
import { type Records, recordsOf } from '../records.ts';
import { untilStored } from './entry-writer.ts';

const UPDATE_MS = 1000;
/** A note is saved at least this often, to show the other nodes that its call is still under way. */
const RENEW_MS = 10_000;
const ABANDONED_AFTER_MS = 3 * RENEW_MS;

type Note = DocumentOf<typeof COLLECTIONS.openCalls>;

/**
 * Keeps a note of what each call under way would cost if it were cut now, and bills the notes that a dead server left.
 * A note is no entry of the ledger, so a guess never counts against a budget while the true count can still come.
 */
export class OpenCalls {
  readonly #store: Store;
  readonly #logger: Pick<Logger, 'error'>;
  readonly #notes: Records<Note>;
  readonly #writer = randomUUID();
  #round = Promise.resolve();

  constructor(store: Store, logger: Pick<Logger, 'error'>) {
    this.#store = store;
    this.#logger = logger;
    this.#notes = recordsOf(store, COLLECTIONS.openCalls);
  }

  /** Gives the function that removes the note. */
  track(tenant: string, id: string, soFar: () => UsageEntry): () => Promise<void> {
    if (!this.#store.persistent) return async () => {};
    let saved = { amounts: '', at: 0 };
    let isSaving = false;
    const update = async (): Promise<void> => {
      const { amounts: counts, ...entry } = soFar();
      const amounts = Object.fromEntries(USAGE_AMOUNTS.map((name) => [name, String(counts[name])]));
      const next = { amounts: JSON.stringify(amounts), at: Date.now() };
      if (next.amounts === saved.amounts && next.at - saved.at < RENEW_MS) return;
      await this.#notes.save(id, { tenant, writer: this.#writer, entry, amounts } as Note);
      saved = next;
    };
    const tick = (): void => {
      if (isSaving) return;
      isSaving = true;
      update()
        .catch((err) => this.#logger.error({ err }, 'could not note a model call'))
        .finally(() => {
          isSaving = false;
        });
    };
    tick();
    const timer = setInterval(tick, UPDATE_MS).unref();
    return async () => {
      clearInterval(timer);
      await untilStored(() => this.#notes.remove(id));
    };
  }

  /** Resolves after the first round, and goes on until it is closed. */
  async startBilling(): Promise<{ close(): Promise<void> }> {
    const bill = (): Promise<void> =>
      this.#billAbandoned().catch((err) =>
        this.#logger.error({ err }, 'could not bill the calls of a crash'),
      );
    this.#round = bill();
    await this.#round;
    const timer = setInterval(() => {
      this.#round = this.#round.then(bill);
    }, RENEW_MS).unref();
    return {
      close: () => {
        clearInterval(timer);
        return this.#round;
      },
    };
  }

  /** For an execution whose worker has lost it. One machine has billed all such calls when it started. */
  async billCut(executionId: string): Promise<void> {
    if (this.#store.cluster) await this.#billAbandoned(({ entry }) => entry.executionId === executionId);
  }

  /** For a tenant that has no execution left, so that what its last calls cost is counted before it is erased. */
  billCutOf(tenant: string): Promise<void> {
    return this.#billAbandoned((note) => note.tenant === tenant);
  }

  /** Waits for the billing that is under way. */
  caughtUp(): Promise<void> {
    return this.#round;
  }

  /** The entry has the id of the call, so it counts once, and a node that was only slow replaces it with the true count. */
  async #billAbandoned(isCut: (note: Note) => boolean = () => false): Promise<void> {
    for await (const note of this.#notes.all()) {
      const { tenant, writer, entry, amounts } = note;
      const mayBeAlive = this.#store.cluster && Date.now() - Date.parse(entry.time) < ABANDONED_AFTER_MS;
      if (writer === this.#writer || (mayBeAlive && !isCut(note))) continue;
      const { paidBy = 'operator' } = entry;
      const owed = { ...entry, paidBy, amounts: usageAmounts((name) => BigInt(amounts[name])) };
      const isDeleted = !(await this.#store.getConversation(tenant, entry.conversationId));
      await this.#store.saveUsage(tenant, isDeleted ? withoutFreeText(owed) : owed);
      await this.#notes.remove(entry.id);
    }
  }
}
