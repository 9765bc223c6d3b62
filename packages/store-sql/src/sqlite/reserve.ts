import { randomBytes } from 'node:crypto';
import { closeSync, ftruncateSync, openSync, statfsSync, statSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { type DiskRoom, diskRoom } from '@harness-runtime/util/internal';

const MAX_RESERVE_BYTES = 8 * 2 ** 20;
const PIECE_BYTES = 2 ** 18;
/** Left free by a loan, for the log's index. */
const SPARE_BYTES = 2 ** 16;
const ZEROS = Buffer.alloc(PIECE_BYTES - SPARE_BYTES);

/**
 * A file beside the database that holds room for the writes which end work or delete it. They come when the disk is
 * full, and so find no other. It stays when the store closes, for a start on a full disk.
 */
export class Reserve {
  readonly #path: string;
  readonly #logPath: string;
  #bytes: number;

  constructor(databasePath: string) {
    this.#path = `${databasePath}-reserve`;
    this.#logPath = `${databasePath}-wal`;
    this.#bytes = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Even a read of a closed database has to make its index file first. */
  freeForOpening(): void {
    if (this.#room().free < PIECE_BYTES) this.#withFile(this.#path, (file) => this.#shrink(file));
  }

  /** Whether the disk would be full with this much more on it. The reserve first takes back what it has lent. */
  isDiskFull(owed = 0): boolean {
    const room = this.#room();
    const before = this.#bytes;
    this.#refill(room);
    return room.free - (this.#bytes - before) - owed < room.floor;
  }

  #room(): DiskRoom {
    return diskRoom(() => statfsSync(dirname(this.#path)));
  }

  #refill(room: DiskRoom): void {
    const [{ free }, whole] = [room, wholeOn(room)];
    if (this.#bytes >= whole || free < PIECE_BYTES) return;
    const until = Math.min(whole, this.#bytes + free - PIECE_BYTES / 2);
    // Random, or a disk that compresses would hold no room for it.
    const piece = randomBytes(PIECE_BYTES);
    this.#withFile(this.#path, (file) => {
      while (this.#bytes < until)
        this.#bytes += writeSync(file, piece, 0, Math.min(PIECE_BYTES, until - this.#bytes));
    });
  }

  /**
   * Lengthens the log by zeros, which SQLite then writes over. Room that was only freed would go to whichever process
   * is filling the disk. False when nothing was left to lend, above the part that is to be `kept`.
   */
  lendToLog(bytes: number, kept: number): boolean {
    const least = kept * wholeOn(this.#room());
    let lent = 0;
    while (lent < bytes && this.#bytes > least) {
      const before = this.#bytes;
      this.#withFile(this.#path, (file) =>
        this.#withFile(this.#logPath, (log) => {
          this.#shrink(file);
          lent += writeSync(log, ZEROS);
        }),
      );
      if (this.#bytes === before) break;
    }
    return lent > 0;
  }

  #shrink(file: number): void {
    const bytes = Math.max(0, this.#bytes - PIECE_BYTES);
    ftruncateSync(file, bytes);
    this.#bytes = bytes;
  }

  #withFile(path: string, use: (file: number) => void): void {
    let file: number | undefined;
    try {
      file = openSync(path, 'a', 0o600);
      use(file);
    } catch {
      // The disk may refuse any of this, and the write that needed the room then says so.
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

function wholeOn({ size }: DiskRoom): number {
  return Math.min(MAX_RESERVE_BYTES, Math.floor(size / 8));
}
