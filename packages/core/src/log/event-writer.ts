import { setImmediate as nextTurn } from 'node:timers/promises';
import type { EventData, EventDraft, Execution } from '@harness-runtime/protocol';
import { hasCode, retryWhileUnavailable } from '@harness-runtime/util/internal';
import type { Store } from '../ports/store.ts';
import type { Progress } from './progress.ts';

/** The longest text of one delta event, whether merged from small ones or cut from a large one. */
export const MAX_DELTA_LENGTH = 2 ** 16;

const PAUSE_AT_LENGTH = 2 ** 19;
const PAUSE_AT_COUNT = 1024;
const NO_WAIT = Promise.resolve();

interface EventWriterOptions {
  store: Store;
  tenant: string;
  executionId: string;
  /** Is shown each event: at once for `write`, and for `commit` once the store has taken it. */
  progress: Progress;
  /** Ends the waiting for a store that is down. */
  givesUp(): boolean;
  /** Called when output could not be recorded. */
  onLoss(error: unknown): void;
  /** Awaited after each batch of `write`, before the next. It never rejects. */
  onWritten(drafts: readonly EventDraft[]): Promise<void>;
}

interface Batch {
  drafts: EventDraft[];
  length: number;
  count: number;
}

/** Appends the events of one execution in order: a batch for each tick, with adjacent deltas merged. */
export class EventWriter {
  readonly #options: EventWriterOptions;
  /** Still takes events: its append has not begun. */
  #batch: Batch | undefined;
  #backlogLength = 0;
  #backlogCount = 0;
  #retries = 0;
  /** Why an append was given up. No later one may follow it, or a log with a gap could end as if it were whole. */
  #outage: unknown;
  /** Settles when every append so far has. Never rejects. */
  #tail: Promise<void> = NO_WAIT;

  constructor(options: EventWriterOptions) {
    this.#options = options;
  }

  /** Logs a notice of the runtime's own, and does not wait for the store. */
  notify(data: EventData<'notice'>): void {
    void this.write({ type: 'notice', data }, 0);
  }

  /** For events that every live state admits. The promise is pending only while the store lags. */
  write(draft: EventDraft, length: number): Promise<void> {
    this.#options.progress.see(draft);
    const batch = this.#batch ?? this.#openBatch();
    const last = batch.drafts.at(-1);
    if (!last || !mergeInto(last, draft)) batch.drafts.push(draft);
    batch.length += length;
    batch.count++;
    this.#backlogLength += length;
    this.#backlogCount++;
    // The event loop must turn too, or a fast provider on a fast store would starve it.
    return this.isLagging() ? this.#tail.then(() => nextTurn()) : NO_WAIT;
  }

  isLagging(): boolean {
    return this.#backlogLength > PAUSE_AT_LENGTH || this.#backlogCount > PAUSE_AT_COUNT || this.#retries > 0;
  }

  /** For events that the state may refuse. They follow all that was written, and a refusal loses none of that. */
  commit(...drafts: EventDraft[]): Promise<Execution> {
    this.#batch = undefined;
    const appended = this.#tail.then(async () => {
      const execution = await this.#append(drafts);
      for (const draft of drafts) this.#options.progress.see(draft);
      return execution;
    });
    this.#tail = appended.then(ignore, ignore);
    return appended;
  }

  /** Resolves when all that was written is committed, or reported as lost. */
  flushed(): Promise<void> {
    return this.#tail;
  }

  #openBatch(): Batch {
    const batch: Batch = { drafts: [], length: 0, count: 0 };
    this.#tail = this.#tail.then(async () => {
      // Once the provider has emitted all that it has to hand, and still in time for this tick's commit.
      await new Promise((resolve) => process.nextTick(resolve));
      if (this.#batch === batch) this.#batch = undefined;
      await this.#append(batch.drafts).catch(this.#options.onLoss);
      await this.#options.onWritten(batch.drafts);
      this.#backlogLength -= batch.length;
      this.#backlogCount -= batch.count;
    });
    this.#batch = batch;
    return batch;
  }

  async #append(drafts: readonly EventDraft[]): Promise<Execution> {
    const { store, tenant, executionId } = this.#options;
    if (this.#outage) throw this.#outage;
    try {
      return await this.retrying(() => store.append(tenant, executionId, drafts));
    } catch (error) {
      if (hasCode(error, 'STORE_UNAVAILABLE')) this.#outage = error;
      throw error;
    }
  }

  /** A store that is down, as with a full disk, pauses the execution instead of losing what it writes. */
  async retrying<Result>(write: () => Promise<Result>): Promise<Result> {
    let isRetrying = false;
    try {
      return await retryWhileUnavailable(write, () => {
        if (!isRetrying) this.#retries++;
        isRetrying = true;
        return this.#options.givesUp();
      });
    } finally {
      if (isRetrying) this.#retries--;
    }
  }
}

function ignore(): void {}

function mergeInto(last: EventDraft, next: EventDraft): boolean {
  if (last.type === 'setup.output.delta' && next.type === last.type) return join(last.data, next.data);
  if (last.type !== next.type || !isDelta(last) || !isDelta(next)) return false;
  const isSameStream = streamOf(last) === streamOf(next) && last.data.parentCallId === next.data.parentCallId;
  return isSameStream && join(last.data, next.data);
}

function join(last: { text: string }, next: { text: string }): boolean {
  if (last.text.length + next.text.length > MAX_DELTA_LENGTH) return false;
  last.text += next.text;
  return true;
}

export type DeltaDraft = EventDraft<'output.text.delta' | 'output.reasoning.delta' | 'tool.output.delta'>;

export function isDelta(draft: EventDraft): draft is DeltaDraft {
  return draft.type.endsWith('.delta');
}

function streamOf(draft: DeltaDraft): string {
  return draft.type === 'tool.output.delta' ? draft.data.callId : draft.data.messageId;
}
