import { costOfPassing } from './cost.ts';
import type { LoopShare } from './loop-share.ts';

/** What a tenant's large bodies may take together. */
const ROOM_BYTES = 32 * 2 ** 20;
/** A body of up to this size needs no room. */
const SMALL_BYTES = 256 * 2 ** 10;

export interface AdmittedBody {
  chunks: AsyncIterable<Uint8Array>;
  /** Gives the room back, or the place in the line for it. It may be called twice. */
  leave(): void;
}

interface Reservation {
  bytes: number;
  enter(): void;
}

/** Keeps the bodies that a tenant sends at once from adding up in memory. One that waits stays in its socket. */
export class BodyRoom {
  readonly #shares: Pick<LoopShare, 'of'>;
  /** Oldest first. Those that fit together have entered. */
  readonly #reservations = new Map<string, Set<Reservation>>();

  constructor(shares: Pick<LoopShare, 'of'>) {
    this.#shares = shares;
  }

  /** Past its first 256 KiB, a body waits until there is room for `maxBytes`, and is read within the tenant's share. */
  admit(tenant: string, maxBytes: number, source: AsyncIterable<Uint8Array> | []): AdmittedBody {
    const { promise: entered, resolve: enter } = Promise.withResolvers<void>();
    const reservation = { bytes: Math.min(maxBytes, ROOM_BYTES), enter };
    const share = this.#shares.of(tenant);
    let hasLeft = false;
    const join = (): void => this.#change(tenant, (reservations) => hasLeft || reservations.add(reservation));

    async function* chunks(): AsyncGenerator<Uint8Array> {
      let size = 0;
      for await (const chunk of source) {
        const wasSmall = size <= SMALL_BYTES;
        size += chunk.byteLength;
        if (size > SMALL_BYTES) {
          if (wasSmall) join();
          await entered;
          // A socket hands over megabytes in one turn of the event loop, if it is let.
          await share.spend(costOfPassing(chunk.byteLength));
        }
        yield chunk;
      }
    }

    return {
      chunks: chunks(),
      leave: () => {
        hasLeft = true;
        enter();
        if (this.#reservations.get(tenant)?.has(reservation))
          this.#change(tenant, (reservations) => reservations.delete(reservation));
      },
    };
  }

  #change(tenant: string, change: (reservations: Set<Reservation>) => void): void {
    const reservations = this.#reservations.get(tenant) ?? new Set();
    change(reservations);
    if (reservations.size > 0) this.#reservations.set(tenant, reservations);
    else this.#reservations.delete(tenant);
    let taken = 0;
    for (const { bytes, enter } of reservations) {
      taken += bytes;
      if (taken > ROOM_BYTES) return;
      enter();
    }
  }
}
