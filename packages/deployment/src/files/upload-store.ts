import { copyFile, link, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import type { UploadedFile } from '@harness-runtime/protocol/deployment';
import { z } from 'zod';
import { hasSystemCode, makeDirectory, namesIn, readRecord, writeRecord } from '../disk.ts';
import { randomId } from '../ids.ts';
import { imageTypeOf, mediaTypeOf, SIGNATURE_BYTES, UNKNOWN_MEDIA_TYPE } from './media-types.ts';

export const MAX_NAME_BYTES = 255;
export const FILE_ID = /^file_[0-9a-f]{32}$/;
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export const DescriptorSchema = z.object({
  id: z.string(),
  name: z.string(),
  mediaType: z.string(),
  bytes: z.int(),
});

export interface IncomingFile {
  name: string;
  mediaType?: string | undefined;
  /** If it throws, nothing is kept. */
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export type Uploads = Pick<UploadStore, 'add' | 'ids' | 'find' | 'remove'>;

/** A directory of files that never change, by id. A file is in it once its descriptor is, which is written last. */
export class UploadStore {
  readonly #directory: string;

  constructor(directory: string) {
    this.#directory = directory;
  }

  async add({ name, mediaType, content }: IncomingFile, maxBytes: number): Promise<UploadedFile> {
    checkName(name);
    const id = randomId('file');
    const drafts = join(this.#directory, 'drafts');
    await makeDirectory(drafts);
    await removeAbandoned(drafts);
    let bytes = 0;
    let head = Buffer.alloc(0);
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of content) {
        bytes += chunk.length;
        if (bytes > maxBytes) throw tooLarge(maxBytes);
        if (head.length < SIGNATURE_BYTES) head = Buffer.concat([head, chunk]);
        yield chunk;
      }
    }
    try {
      await writeFile(join(drafts, id), measured(), { flag: 'wx' });
      await rename(join(drafts, id), this.pathOf(id));
      const declared = mediaType === UNKNOWN_MEDIA_TYPE ? undefined : mediaType;
      const file = { id, name, mediaType: imageTypeOf(head) ?? declared ?? mediaTypeOf(name), bytes };
      await writeRecord(this.#descriptorOf(id), file);
      return file;
    } catch (error) {
      await rm(join(drafts, id), { force: true });
      await this.remove(id);
      throw error;
    }
  }

  async ids(): Promise<string[]> {
    return (await namesIn(this.#directory)).filter((name) => FILE_ID.test(name));
  }

  async find(id: string): Promise<UploadedFile | undefined> {
    return FILE_ID.test(id) ? readRecord(this.#descriptorOf(id), DescriptorSchema) : undefined;
  }

  /** Puts a file here that another store has checked. */
  async keep(file: UploadedFile, content: AsyncIterable<Uint8Array>): Promise<void> {
    await makeDirectory(this.#directory);
    await writeFile(this.pathOf(file.id), content);
    await writeRecord(this.#descriptorOf(file.id), file);
  }

  /** False when this store lacks the file. The two share its bytes where the file system can. */
  async copyTo(other: UploadStore, id: string): Promise<boolean> {
    const file = await this.find(id);
    if (!file) return false;
    if (await other.find(id)) return true;
    await makeDirectory(other.#directory);
    try {
      await link(this.pathOf(id), other.pathOf(id)).catch(() => copyFile(this.pathOf(id), other.pathOf(id)));
    } catch (error) {
      if (hasSystemCode(error, 'ENOENT')) return false;
      throw error;
    }
    await writeRecord(other.#descriptorOf(id), file);
    return true;
  }

  /** Takes an id that `add` or `find` gave. */
  async remove(id: string): Promise<void> {
    await rm(this.#descriptorOf(id), { force: true });
    await rm(this.pathOf(id), { force: true });
  }

  /** Takes an id that `add` or `find` gave. */
  pathOf(id: string): string {
    return join(this.#directory, id);
  }

  #descriptorOf(id: string): string {
    return `${this.pathOf(id)}.json`;
  }
}

export function tooLarge(maxBytes: number): ProtocolError {
  return new ProtocolError(
    'PAYLOAD_TOO_LARGE',
    `The file is larger than the limit of ${maxBytes} bytes, and none of it was kept. Send a smaller one.`,
    { details: { limit: 'maxUploadBytes', value: maxBytes } },
  );
}

export function noSuchFile(id: string): ProtocolError {
  return new ProtocolError(
    'NOT_FOUND',
    `There is no file ${JSON.stringify(id)}. Upload it with POST /v1/files.`,
    { details: { fileId: id } },
  );
}

/** A file named `.git` would point git at a repository of the sender's choice. */
function checkName(name: string): void {
  if (!/^(\.{0,2}|\.git)$|[/\\\p{Cc}\p{Cs}]/iu.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES)
    return;
  throw new ProtocolError(
    'VALIDATION_ERROR',
    `${JSON.stringify(name.slice(0, 300))} is not a plain file name. Give one of 1 to ${MAX_NAME_BYTES} bytes with no slash, backslash or control character, other than ".", ".." and ".git".`,
  );
}

/** What a killed server left. Age tells it from the draft of another server on the same directory. */
async function removeAbandoned(drafts: string): Promise<void> {
  for (const name of await readdir(drafts)) {
    const draft = await stat(join(drafts, name)).catch(() => undefined);
    if (draft && Date.now() - draft.mtimeMs > ABANDONED_AFTER_MS)
      await rm(join(drafts, name), { force: true });
  }
}
