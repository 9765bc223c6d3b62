import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import type { UploadedFile } from '@harness-runtime/protocol/deployment';
import type { BlobStore, Bytes } from '../../blobs/blob-store.ts';
import { DescriptorSchema, FILE_ID, type UploadStore } from '../upload-store.ts';

/** An upload store in the blob store. A file is in it once its descriptor is, which is written last. */
export class BlobUploadStore {
  readonly #blobs: BlobStore;
  readonly #folder: string;

  constructor(blobs: BlobStore, folder: string) {
    this.#blobs = blobs;
    this.#folder = folder;
  }

  async ids(): Promise<string[]> {
    const keys = await this.#blobs.list(this.#folder);
    return keys.map((key) => key.slice(this.#folder.length + 1)).filter((name) => FILE_ID.test(name));
  }

  async find(id: string): Promise<UploadedFile | undefined> {
    const descriptor = FILE_ID.test(id) && (await this.#blobs.get(`${this.#folder}/${id}.json`));
    return descriptor ? DescriptorSchema.parse(await json(descriptor)) : undefined;
  }

  async keep(file: UploadedFile, content: Bytes): Promise<void> {
    await this.#blobs.put(`${this.#folder}/${file.id}`, content);
    await this.#blobs.put(
      `${this.#folder}/${file.id}.json`,
      Readable.from([Buffer.from(JSON.stringify(file))]),
    );
  }

  keepFrom(uploadStore: UploadStore, file: UploadedFile): Promise<void> {
    return this.keep(file, contentOf(uploadStore.pathOf(file.id)));
  }

  /** False when this store lacks the file. */
  async copyTo(other: Pick<UploadStore, 'find' | 'keep'>, id: string): Promise<boolean> {
    const file = await this.find(id);
    if (!file) return false;
    if (await other.find(id)) return true;
    const content = await this.#blobs.get(`${this.#folder}/${id}`);
    if (content) await other.keep(file, content);
    return content !== undefined;
  }

  /** Takes an id that `find` gave. */
  async remove(id: string): Promise<void> {
    await this.#blobs.remove(`${this.#folder}/${id}.json`);
    await this.#blobs.remove(`${this.#folder}/${id}`);
  }
}

/** Opens the file only once it is read, which a store that is down never does. */
async function* contentOf(path: string): Bytes {
  yield* createReadStream(path);
}
