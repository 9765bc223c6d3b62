import { pipeline, type Readable, Transform } from 'node:stream';
import { costOfText, type LoopShare } from '@harness-runtime/server/internal';

/** The longest answer of a real model is a stream of about 40 MiB. */
const MAX_OPEN_BYTES = 128 * 2 ** 20;

/** Bounds the memory and the time of the event loop that replies from a tenant's own endpoints can take. */
export class ReplyRoom {
  readonly #shares: LoopShare;
  readonly #maxBytes: number;
  /** By tenant, what its replies under way have brought so far. Whoever reads one may have kept all of it. */
  readonly #open = new Map<string, number>();

  constructor(shares: LoopShare, maxBytes = MAX_OPEN_BYTES) {
    this.#shares = shares;
    this.#maxBytes = maxBytes;
  }

  /** The same bytes, at the tenant's pace. The reply that passes the limit breaks off. Destroy it to give its room back. */
  admit(tenant: string, body: Readable): Readable {
    let brought = 0;
    const count = (bytes: number): number => {
      const open = (this.#open.get(tenant) ?? 0) + bytes;
      brought += bytes;
      if (open > 0) this.#open.set(tenant, open);
      else this.#open.delete(tenant);
      return open;
    };
    const counted = new Transform({
      // A reply that has ended may still wait to be parsed.
      autoDestroy: false,
      transform: (chunk: Buffer, _encoding, done) => {
        if (count(chunk.length) > this.#maxBytes)
          return done(new Error(`the tenant's replies under way are over ${this.#maxBytes / 2 ** 20} MiB`));
        const turn = this.#shares.of(tenant).spend(costOfText(chunk.length));
        if (turn) turn.then(() => done(null, chunk), done);
        else done(null, chunk);
      },
    });
    return pipeline(
      body,
      counted.once('close', () => count(-brought)),
      () => {},
    );
  }
}
