import type { Action, ActionResponse, ExecutionEvent } from '@harness-runtime/protocol';
import { hasCode } from '../errors.ts';
import type { EventWriter } from './event-writer.ts';
import { assertRoom } from './turn-output.ts';

/** How an action ended: with a response, or with the reason why there is none. */
export type Resolution = { response: ActionResponse } | { withdrawn: string };

export interface PendingActionsOptions {
  writer: EventWriter;
  timeoutMs: number | undefined;
  /** Called when the first action is raised, and when the last is resolved. */
  onWaiting(waiting: boolean): void;
  onLoss(error: unknown): void;
}

/**
 * The actions that a turn waits for. Only the log resolves one: when a timeout and an answer race, both are
 * appended, the store admits the first, and the turn obeys that.
 */
export class PendingActions {
  readonly #options: PendingActionsOptions;
  readonly #waiters = new Map<string, (resolution: Resolution) => void>();

  constructor(options: PendingActionsOptions) {
    this.#options = options;
  }

  async raise(action: Action, takenBack?: AbortSignal): Promise<Resolution> {
    const { writer, timeoutMs, onWaiting, onLoss } = this.#options;
    if (takenBack?.aborted) return { withdrawn: 'provider' };
    assertRoom(this.#waiters);
    const { promise, resolve } = Promise.withResolvers<Resolution>();
    this.#waiters.set(action.id, resolve);
    if (this.#waiters.size === 1) onWaiting(true);

    // INVALID_STATE means that a cancel or an answer came first, and the log is about to say so.
    const ignoreLostRace = (error: unknown): void => {
      if (!hasCode(error, 'INVALID_STATE')) onLoss(error);
    };
    const withdraw = (reason: string): void => {
      writer
        .commit({ type: 'action.withdrawn', data: { actionId: action.id, reason } })
        .catch(ignoreLostRace);
    };
    const onTakenBack = (): void => withdraw('provider');
    writer.commit({ type: 'action.required', data: action }).catch(ignoreLostRace);
    const timer = timeoutMs === undefined ? undefined : setTimeout(withdraw, timeoutMs, 'timeout');
    takenBack?.addEventListener('abort', onTakenBack);

    const resolution = await promise;
    clearTimeout(timer);
    takenBack?.removeEventListener('abort', onTakenBack);
    this.#waiters.delete(action.id);
    if (this.#waiters.size === 0) onWaiting(false);
    return resolution;
  }

  observe(event: ExecutionEvent): void {
    if (event.type === 'action.responded') {
      const { actionId, ...response } = event.data;
      this.#waiters.get(actionId)?.({ response });
    } else if (event.type === 'action.withdrawn') {
      this.#waiters.get(event.data.actionId)?.({ withdrawn: event.data.reason });
    }
  }

  /** The turn is ending, and the store withdraws whatever is still pending. */
  abandon(): void {
    for (const resolve of this.#waiters.values()) resolve({ withdrawn: 'execution_ended' });
  }
}
