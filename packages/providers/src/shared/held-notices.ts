import type { Turn } from '@harness-runtime/core';
import type { EventData } from '@harness-runtime/protocol';

const MAX_HELD_NOTICES = 20;

/** Between turns there is no log to write to, so the first few notices wait for the next turn. */
export class HeldNotices {
  readonly #notices: EventData<'notice'>[] = [];

  /** Writes the notice to the running turn, or holds it if there is none. */
  report(data: EventData<'notice'>, turn: Pick<Turn, 'emit'> | undefined): void | Promise<void> {
    if (turn) return turn.emit({ type: 'notice', data });
    if (this.#notices.length < MAX_HELD_NOTICES) this.#notices.push(data);
  }

  async release(turn: Pick<Turn, 'emit'>): Promise<void> {
    for (const data of this.#notices.splice(0)) await turn.emit({ type: 'notice', data });
  }
}
