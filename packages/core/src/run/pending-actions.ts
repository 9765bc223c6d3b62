import type { Action, ActionResponse, EventDraft, ExecutionEvent } from '@harness-runtime/protocol';
import { hasCode } from '../errors.ts';
import type { EventWriter } from '../log/event-writer.ts';
import { assertRoom } from '../log/progress.ts';

/** How an action ended: with a response, or with the reason why there is none. */
export type Resolution = { response: ActionResponse } | { withdrawn: string };

interface PendingActionsOptions {
  writer: EventWriter;
  /** Called whenever an action is added or resolved. */
  onChange(): void;
  onLoss(error: unknown): void;
}

interface Entry {
  timer: NodeJS.Timeout | undefined;
  dueAt: number;
  /** Tells the harness that raised the action. Absent once that harness is gone. */
  deliver?: ((resolution: Resolution) => void) | undefined;
}

/**
 * The actions that an execution waits for. Only the log resolves one: when a timeout and an answer race, both
 * are appended, the store admits the first, and the turn obeys that.
 */
export class PendingActions {
  readonly #options: PendingActionsOptions;
  readonly #entries = new Map<string, Entry>();

  constructor(options: PendingActionsOptions) {
    this.#options = options;
  }

  get size(): number {
    return this.#entries.size;
  }

  async raise(action: Action, timeoutMs: number | undefined, takenBack?: AbortSignal): Promise<Resolution> {
    if (takenBack?.aborted) return { withdrawn: 'provider' };
    assertRoom(this.#entries);
    const { promise, resolve } = Promise.withResolvers<Resolution>();
    this.#append({ type: 'action.required', data: action });
    const entry = this.adopt(action.id, timeoutMs);
    entry.deliver = resolve;
    const onTakenBack = (): void => entry.deliver && this.#withdraw(action.id, 'provider');
    takenBack?.addEventListener('abort', onTakenBack);
    return promise.finally(() => takenBack?.removeEventListener('abort', onTakenBack));
  }

  /** Waits for an action that is in the log already. */
  adopt(id: string, timeoutMs: number | undefined): Entry {
    const timer =
      timeoutMs === undefined ? undefined : setTimeout(() => this.#withdraw(id, 'timeout'), timeoutMs);
    const entry = { timer, dueAt: Date.now() + (timeoutMs ?? Number.POSITIVE_INFINITY) };
    this.#entries.set(id, entry);
    this.#options.onChange();
    return entry;
  }

  observe({ type, data }: ExecutionEvent<'action.responded' | 'action.withdrawn'>): void {
    const { actionId, ...response } = data;
    const entry = this.#entries.get(actionId);
    if (!entry) return;
    clearTimeout(entry.timer);
    this.#entries.delete(actionId);
    entry.deliver?.(type === 'action.withdrawn' ? { withdrawn: data.reason } : { response });
    this.#options.onChange();
  }

  /** Refuses every action to the harness that raised it. In the log they stay pending. Gives their ids. */
  detach(): string[] {
    for (const entry of this.#entries.values()) {
      entry.deliver?.({ withdrawn: 'execution_ended' });
      entry.deliver = undefined;
    }
    return [...this.#entries.keys()];
  }

  /** For a node that is about to leave the execution. Gives how long until the next of the others is overdue. */
  withdrawOverdue(): number | undefined {
    let soonest = Number.POSITIVE_INFINITY;
    for (const [id, { timer, dueAt }] of this.#entries) {
      clearTimeout(timer);
      const dueInMs = dueAt - Date.now();
      if (dueInMs <= 0) this.#withdraw(id, 'timeout');
      else soonest = Math.min(soonest, dueInMs);
    }
    return Number.isFinite(soonest) ? soonest : undefined;
  }

  /** This server is done with the execution. If that is its end, the store withdraws what is still pending. */
  abandon(): void {
    this.detach();
    for (const { timer } of this.#entries.values()) clearTimeout(timer);
    this.#entries.clear();
  }

  #withdraw(actionId: string, reason: string): void {
    this.#append({ type: 'action.withdrawn', data: { actionId, reason } });
  }

  #append(draft: EventDraft): void {
    this.#options.writer.commit(draft).catch((error) => {
      // INVALID_STATE means that a cancel or an answer came first, and the log is about to say so.
      if (!hasCode(error, 'INVALID_STATE')) this.#options.onLoss(error);
    });
  }
}
