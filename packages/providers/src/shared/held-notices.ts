import type { Turn } from '@harness-runtime/core';
import type { EventData } from '@harness-runtime/protocol';

const MAX_HELD_NOTICES = 20;

/** Between turns there is no log to write to, so the first few notices wait for the next turn. */
export class HeldNotices {
  readonly #notices: EventData<'notice'>[] = [];
  #dropped = 0;

  /** Writes the notice to the running turn, or holds it if there is none. */
  report(data: EventData<'notice'>, turn: Pick<Turn, 'emit'> | undefined): void | Promise<void> {
    if (turn) return turn.emit({ type: 'notice', data });
    if (this.#notices.length < MAX_HELD_NOTICES) this.#notices.push(data);
    else this.#dropped++;
  }

  async release(turn: Pick<Turn, 'emit'>): Promise<void> {
    const message = `Skipped ${this.#dropped} more notices that came between turns.`;
    if (this.#dropped > 0) this.#notices.push({ code: 'OUTPUT_SKIPPED', message });
    this.#dropped = 0;
    for (const data of this.#notices.splice(0)) await turn.emit({ type: 'notice', data });
  }
}
