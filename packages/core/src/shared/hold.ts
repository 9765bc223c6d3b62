import { ProtocolError } from '@harness-runtime/protocol';
import { hasCode, messageOf } from '../errors.ts';
import type { Store } from '../ports/store.ts';
import type { Claim } from '../ports/work-queue.ts';
import { saveResumeToken } from '../run/resume-tokens.ts';
import type { Services } from '../services.ts';
import { override } from '../util/override.ts';
import { retryWhileUnavailable } from '../util/waiting.ts';

/** Most actions that a program answers are gone by then, and cost no save. */
const CHECKPOINT_AFTER_MS = 500;
const collection = 'checkpoints';

type Checkpoint = { executionId: string; sequence: number };

/** What a run needs on a node that is one of several: writes under its lease, and the conversation on this disk. */
export class Hold {
  /** Refuses a write once the lease has lapsed. */
  readonly store: Store;
  /** Aborts when the execution is no longer this node's. */
  readonly lost: AbortSignal;
  /** Whether the last holder gave it back, which it does only where no harness has the task. */
  readonly wasHandedOver: boolean;
  /** For an execution that is given back: how long until an action of it is overdue. */
  dueInMs: number | undefined;
  /** After `save`, the run does no more under this claim. */
  isSaved = false;
  readonly #services: Services;
  readonly #claim: Claim;
  readonly #refused = new AbortController();
  readonly #over = new AbortController();
  /** A token is worth nothing without the harness's state that it names, so it is saved after that. */
  readonly #unsavedTokens = new Map<string, string>();
  #checkedOut: Promise<() => void> | undefined;
  #saving: Promise<unknown> = Promise.resolve();
  #checkpointTimer: NodeJS.Timeout | undefined;

  constructor(services: Services, claim: Claim) {
    this.#services = services;
    this.#claim = claim;
    this.wasHandedOver = claim.lastHold === 'released';
    this.lost = AbortSignal.any([claim.lost, this.#refused.signal]);
    const { store } = services;
    const { lease } = claim;
    this.store = override(store, {
      append: (tenant, id, drafts, options) =>
        this.#fenced(store.append(tenant, id, drafts, { ...options, lease })),
    });
  }

  async saveResumeToken(providerId: string, token: string): Promise<void> {
    if (this.#services.files?.moving) this.#unsavedTokens.set(providerId, token);
    else await this.#saveToken(providerId, token);
  }

  /** Whether an action that was pending when the last holder went can still be taken up, with all that preceded it. */
  async isSavedUpTo(sequence: number): Promise<boolean> {
    const { store, files } = this.#services;
    if (this.#claim.lastHold !== 'lapsed' || !files?.moving) return true;
    const { tenant, id, conversationId } = this.#claim.execution;
    const saved = (await store.getDocument(tenant, { collection, id: conversationId })) as
      | Checkpoint
      | undefined;
    return saved?.executionId === id && saved.sequence >= sequence;
  }

  checkOut(): Promise<unknown> {
    const { files, sessions } = this.#services;
    const { conversationId } = this.#claim.execution;
    this.#checkedOut ??= this.#patiently('fetched', async () =>
      files?.moving ? files.moving.checkOut(conversationId, () => sessions.close(conversationId)) : () => {},
    );
    return this.#checkedOut;
  }

  /** Saves what the run leaves, before the event that lets another node go on from there. */
  save(): Promise<void> {
    this.isSaved = true;
    clearTimeout(this.#checkpointTimer);
    return this.#inTurn(() => this.#save(true));
  }

  /** While an action waits, so that the execution outlives this node. `sequenceNow` says how far the log is. */
  checkpointSoon(sequenceNow: () => Promise<number>): void {
    const { store, files, logger } = this.#services;
    const { lease, execution } = this.#claim;
    const { tenant, id: executionId, conversationId } = execution;
    const checkpoint = async (): Promise<void> => {
      const sequence = await sequenceNow();
      await this.#save(false);
      const place = { collection, id: conversationId, conversationId };
      await this.#fenced(
        store.saveDocument(tenant, place, { executionId, sequence } satisfies Checkpoint, { lease }),
      );
      logger.info({ executionId, conversationId, sequence }, 'execution checkpointed');
    };
    this.cancelCheckpoint();
    if (!files?.moving) return;
    this.#checkpointTimer = setTimeout(
      () =>
        this.#inTurn(checkpoint).catch((err) =>
          logger.error({ err, executionId }, 'could not save a checkpoint'),
        ),
      CHECKPOINT_AFTER_MS,
    );
  }

  cancelCheckpoint(): void {
    clearTimeout(this.#checkpointTimer);
  }

  /** Resolves once nothing more is read or written for this claim. */
  async end(): Promise<void> {
    this.cancelCheckpoint();
    this.#over.abort();
    await this.#saving;
    await this.#checkedOut?.then(
      (checkIn) => checkIn(),
      () => {},
    );
  }

  async #save(isLast: boolean): Promise<void> {
    const { lease, execution } = this.#claim;
    const tokens = [...this.#unsavedTokens];
    await this.#patiently('saved', async () => {
      await this.#services.files?.moving?.save(execution.conversationId, { lease, isLast });
      for (const [providerId, token] of tokens) await this.#saveToken(providerId, token);
    });
  }

  #saveToken(providerId: string, token: string): Promise<void> {
    const { lease, execution } = this.#claim;
    const { tenant, conversationId } = execution;
    return this.#fenced(
      saveResumeToken(this.#services.store, { tenant, conversationId, providerId }, token, { lease }),
    );
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#saving.then(work);
    this.#saving = done.catch(() => {});
    return done;
  }

  /** A blob store that is down pauses the execution, as a database does. */
  async #patiently<Result>(verb: string, work: () => Promise<Result>): Promise<Result> {
    const signals = [this.lost, this.#over.signal, this.#services.interrupted];
    try {
      return await retryWhileUnavailable(
        () => this.#fenced(work()),
        () => signals.some(({ aborted }) => aborted),
      );
    } catch (cause) {
      if (hasCode(cause, 'LIMIT_EXCEEDED')) throw cause;
      throw new ProtocolError(
        'INTERRUPTED',
        `The conversation's files could not be ${verb}: ${messageOf(cause)}`,
        { cause },
      );
    }
  }

  #fenced<Result>(write: Promise<Result>): Promise<Result> {
    return write.catch((error) => {
      if (hasCode(error, 'INTERRUPTED') && error.details?.lease === 'lost') this.#refused.abort();
      throw error;
    });
  }
}
