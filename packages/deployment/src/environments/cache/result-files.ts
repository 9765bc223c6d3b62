import { statfsSync } from 'node:fs';
import { lstat, rename, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { createKeyedLock, removeDirectory, unlessMissing } from '@harness-runtime/host/internal';
import { diskRoom, untilAborted } from '@harness-runtime/util/internal';
import type { BlobStore, Bytes } from '../../blobs/blob-store.ts';
import { makeDirectory, namesIn } from '../../disk.ts';
import { pack } from '../../files/moving/pack.ts';
import { unpack } from '../../files/moving/unpack.ts';
import { ageOf, newResultId, type Result } from './catalogue.ts';

/** In the data directory, and in the blob store. */
export const FOLDER = 'setup-cache';
const MAX_DISK_BYTES = 50 * 2 ** 30;
/** The cache gives way while the disk has less free than this many times the room at which it counts as full. */
const FLOORS_KEPT_FREE = 4;
/** Longer than any upload, which comes before the catalogue names its blob. */
const LEFTOVER_BLOB_MS = 6 * 60 * 60 * 1000;

/** The files of results, on this disk. In a cluster they are in the blob store, and the disk has copies. */
export class ResultFiles {
  readonly #dataDir: string;
  readonly #blobs: BlobStore | undefined;
  readonly #users = new Map<string, number>();
  readonly #inTurn = createKeyedLock();

  constructor(dataDir: string, blobs: BlobStore | undefined) {
    this.#dataDir = dataDir;
    this.#blobs = blobs;
  }

  /** The most that one more result may take here. */
  room(): number {
    const { share, spare } = this.#disk();
    return Math.max(0, Math.min(share, spare));
  }

  /** `write` fills a new folder, and `name` enters it in the catalogue. If either throws, the files go. */
  create<Written>(
    write: (folder: string) => Promise<Written>,
    name: (id: string, written: Written) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    const id = newResultId();
    return this.#using(id, async (folder) => {
      try {
        await makeDirectory(folder);
        const written = await write(folder);
        const content = pack(folder, { includes: () => true, onOmitted() {} });
        if (this.#blobs) await untilAborted(this.#blobs.put(keyOf(id), until(signal, content)), signal, 0);
        await name(id, written);
      } catch (error) {
        void this.#blobs?.remove(keyOf(id)).catch(() => {});
        await removeDirectory(folder);
        throw error;
      }
    });
  }

  /** Gives `work` the folder, which no sweep takes meanwhile. `undefined` if the files are gone. */
  use<Value>(
    id: string,
    signal: AbortSignal,
    work: (folder: string) => Promise<Value>,
  ): Promise<Value | undefined> {
    return this.#using(id, async (folder) => {
      const fetching = this.#inTurn(id, () => this.#fetch(id, signal));
      if (!(await untilAborted(fetching, signal, 0))) return undefined;
      await utimes(folder, new Date(), new Date());
      return work(folder);
    });
  }

  /** A folder that is in use stays until the next sweep. */
  async remove(ids: readonly string[]): Promise<void> {
    for (const id of ids) await this.#removeHere(id);
    for (const id of ids) await this.#blobs?.remove(keyOf(id));
  }

  /** Removes what the catalogue does not name, and then the least recently used, until the rest fit this disk. */
  async sweepDisk(listResults: () => Promise<Map<string, Result>>): Promise<void> {
    // Before the catalogue is read, which a result that is being made may enter at any moment.
    const idle = (await namesIn(this.#folderOf(''))).filter((id) => !this.#users.has(id));
    if (idle.length === 0) return;
    const results = await listResults();
    const present: { id: string; bytes: number; usedMs: number }[] = [];
    for (const id of idle) if (!results.has(id)) await this.#removeHere(id);
    for (const { id, bytes } of results.values()) {
      const stats = await lstat(this.#folderOf(id)).catch(unlessMissing);
      if (stats) present.push({ id, bytes, usedMs: stats.mtimeMs });
    }
    let total = present.reduce((sum, { bytes }) => sum + bytes, 0);
    const { share, spare } = this.#disk();
    const allowed = Math.min(share, total + spare);
    for (const { id, bytes } of present.sort((a, b) => a.usedMs - b.usedMs)) {
      if (total <= allowed) break;
      await this.#removeHere(id);
      total -= bytes;
    }
  }

  async sweepBlobs(results: Map<string, Result>): Promise<void> {
    for (const key of (await this.#blobs?.list(FOLDER)) ?? []) {
      const id = key.slice(FOLDER.length + 1);
      if (!results.has(id) && ageOf(id) > LEFTOVER_BLOB_MS) await this.#blobs?.remove(key);
    }
  }

  #disk(): { share: number; spare: number } {
    const { size, free, floor } = diskRoom(() => statfsSync(this.#dataDir));
    return { share: Math.min(MAX_DISK_BYTES, size / 4), spare: free - FLOORS_KEPT_FREE * floor };
  }

  async #fetch(id: string, signal: AbortSignal): Promise<boolean> {
    if (await lstat(this.#folderOf(id)).catch(unlessMissing)) return true;
    const content = await this.#blobs?.get(keyOf(id));
    if (!content) return false;
    await this.#using(newResultId(), async (draft) => {
      try {
        await makeDirectory(draft);
        await unpack(until(signal, content), draft);
        await rename(draft, this.#folderOf(id));
      } finally {
        await removeDirectory(draft);
      }
    });
    return true;
  }

  /** Under another name first, so that no crash leaves a part of it under its own. */
  #removeHere(id: string): Promise<void> {
    if (this.#users.has(id)) return Promise.resolve();
    return this.#inTurn(id, () =>
      this.#using(newResultId(), async (discarded) => {
        await rename(this.#folderOf(id), discarded).catch(unlessMissing);
        await removeDirectory(discarded);
      }),
    );
  }

  async #using<Value>(id: string, work: (folder: string) => Promise<Value>): Promise<Value> {
    this.#users.set(id, (this.#users.get(id) ?? 0) + 1);
    try {
      return await work(this.#folderOf(id));
    } finally {
      const left = (this.#users.get(id) ?? 1) - 1;
      if (left > 0) this.#users.set(id, left);
      else this.#users.delete(id);
    }
  }

  #folderOf(id: string): string {
    return join(this.#dataDir, FOLDER, id);
  }
}

function keyOf(id: string): string {
  return `${FOLDER}/${id}`;
}

async function* until(signal: AbortSignal, content: Bytes): Bytes {
  for await (const chunk of content) {
    signal.throwIfAborted();
    yield chunk;
  }
}
