/** What the agent is asked for, as the text of its prompt. */
export interface Plan {
  chunks: number;
  /** The time between chunks. As fast as the pipe takes them if absent. */
  intervalMs?: number;
  /** Text and reasoning take turns, so that no two neighbours can be merged. */
  alternate?: boolean;
}

export const CHUNK_LENGTH = 40;

/** Carries its number, and the moment of sending on the clock that all processes of a machine share. */
export function encodeChunk(index: number): string {
  return `${index} ${process.hrtime.bigint() / 1000n} `.padEnd(CHUNK_LENGTH, '-');
}

/** Counts what arrives of one turn, however it was cut up on the way. */
export class Tally {
  delivered = 0;
  outOfOrder = 0;
  lastArrival = 0;
  readonly latenciesMs: number[] = [];
  readonly #timed: boolean;
  #lastIndex = -1;
  #rest = '';

  constructor({ timed }: { timed: boolean }) {
    this.#timed = timed;
  }

  add(text: string): void {
    const now = this.#timed ? Number(process.hrtime.bigint() / 1000n) : 0;
    const all = this.#rest + text;
    let at = 0;
    for (; at + CHUNK_LENGTH <= all.length; at += CHUNK_LENGTH) {
      const [index, sentAt] = all
        .slice(at, at + CHUNK_LENGTH)
        .split(' ', 2)
        .map(Number) as [number, number];
      if (!(index > this.#lastIndex)) this.outOfOrder++;
      this.#lastIndex = index;
      this.delivered++;
      if (this.#timed) this.latenciesMs.push((now - sentAt) / 1000);
    }
    this.#rest = all.slice(at);
    this.lastArrival = performance.now();
  }
}
