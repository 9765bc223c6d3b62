import type { Action, ActionResponse, EventDraft, ExecutionEvent } from '@harness-runtime/protocol';
import { hasCode } from '@harness-runtime/util/internal';
import type { EventWriter } from '../log/event-writer.ts';
import { assertRoom } from './turn-output.ts';

/** How an action ended: with a response, or with the reason why there is none. */
export type Resolution = { response: ActionResponse } | { withdrawn: string };

interface Entry {
  timer: NodeJS.Timeout | undefined;
  /** Tells the harness that raised the action. Absent once that harness is gone. */
  deliver: ((resolution: Resolution) => void) | undefined;
}

/**
 * The actions that a harness waits for. Only the log resolves one: when a timeout and an answer race, both
 * are appended, the store admits the first, and the turn obeys that.
 */
export class PendingActions {
  readonly #writer: EventWriter;
  readonly #onLoss: (error: unknown) => void;
  readonly #entries = new Map<string, Entry>();
  #listener: (() => void) | undefined;

  constructor(writer: EventWriter, onLoss: (error: unknown) => void) {
    this.#writer = writer;
    this.#onLoss = onLoss;
  }

  get size(): number {
    return this.#entries.size;
  }

  /** Calls the listener whenever an action is added or resolved, until the returned function is called. */
  onChange(listener: () => void): () => void {
    this.#listener = listener;
    return () => {
      this.#listener = undefined;
    };
  }

  async raise(action: Action, timeoutMs: number | undefined, takenBack?: AbortSignal): Promise<Resolution> {
    if (takenBack?.aborted) return { withdrawn: 'provider' };
    assertRoom(this.#entries);
    const { promise, resolve } = Promise.withResolvers<Resolution>();
    this.#append({ type: 'action.required', data: action });
    const timer =
      timeoutMs === undefined ? undefined : setTimeout(() => this.withdraw(action.id, 'timeout'), timeoutMs);
    this.#entries.set(action.id, { timer, deliver: resolve });
    this.#listener?.();
    const onTakenBack = (): unknown => this.isAwaited(action.id) && this.withdraw(action.id, 'provider');
    takenBack?.addEventListener('abort', onTakenBack);
    return promise.finally(() => takenBack?.removeEventListener('abort', onTakenBack));
  }

  isAwaited(actionId: string): boolean {
    return this.#entries.get(actionId)?.deliver !== undefined;
  }

  observe({ type, data }: ExecutionEvent<'action.responded' | 'action.withdrawn'>): void {
    const { actionId, ...response } = data;
    const entry = this.#entries.get(actionId);
    if (!entry) return;
    clearTimeout(entry.timer);
    this.#entries.delete(actionId);
    entry.deliver?.(type === 'action.withdrawn' ? { withdrawn: data.reason } : { response });
    this.#listener?.();
  }

  /** Refuses every action to the harness that raised it. In the log they stay pending. Gives their ids. */
  detach(): string[] {
    for (const entry of this.#entries.values()) {
      entry.deliver?.({ withdrawn: 'execution_ended' });
      entry.deliver = undefined;
    }
    return [...this.#entries.keys()];
  }

  /** The run is over. If that is the execution's end, the store withdraws what is still pending. */
  abandon(): void {
    this.detach();
    for (const { timer } of this.#entries.values()) clearTimeout(timer);
    this.#entries.clear();
  }

  withdraw(actionId: string, reason: string): void {
    this.#append({ type: 'action.withdrawn', data: { actionId, reason } });
  }

  #append(draft: EventDraft): void {
    this.#writer.commit(draft).catch((error) => {
      // INVALID_STATE means that a cancel or an answer came first, and the log is about to say so.
      if (!hasCode(error, 'INVALID_STATE')) this.#onLoss(error);
    });
  }
}
