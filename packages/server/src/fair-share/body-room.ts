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

interface Claim {
  bytes: number;
  enter(): void;
}

/** Keeps the bodies that a tenant sends at once from adding up in memory. One that waits stays in its socket. */
export class BodyRoom {
  readonly #shares: Pick<LoopShare, 'of'>;
  /** Oldest first. Those that fit together have entered. */
  readonly #claims = new Map<string, Set<Claim>>();

  constructor(shares: Pick<LoopShare, 'of'>) {
    this.#shares = shares;
  }

  /** Past its first 256 KiB, a body waits until there is room for `maxBytes`, and is read within the tenant's share. */
  admit(tenant: string, maxBytes: number, source: AsyncIterable<Uint8Array> | []): AdmittedBody {
    const { promise: entered, resolve: enter } = Promise.withResolvers<void>();
    const claim = { bytes: Math.min(maxBytes, ROOM_BYTES), enter };
    const share = this.#shares.of(tenant);
    let hasLeft = false;
    const join = (): void => this.#change(tenant, (claims) => hasLeft || claims.add(claim));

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
        if (this.#claims.get(tenant)?.has(claim)) this.#change(tenant, (claims) => claims.delete(claim));
      },
    };
  }

  #change(tenant: string, change: (claims: Set<Claim>) => void): void {
    const claims = this.#claims.get(tenant) ?? new Set();
    change(claims);
    if (claims.size > 0) this.#claims.set(tenant, claims);
    else this.#claims.delete(tenant);
    let taken = 0;
    for (const { bytes, enter } of claims) {
      taken += bytes;
      if (taken > ROOM_BYTES) return;
      enter();
    }
  }
}
