import { once } from 'node:events';
import type { PassThrough, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { TenantShare } from '@harness-runtime/server/internal';
import { ZipFile } from 'yazl';
import type { FileSource } from './download.ts';

const MODES = { file: 0o100644, executable: 0o100755, link: 0o120777 };
/** Small files are read many at a time, since each spends most of its time waiting for the file system. */
const SMALL_BYTES = 64 * 1024;
const BATCH = 16;
/** For the event loop, to open, read and add one file. */
const ENTRY_MS = 0.1;
const WORTH_COMPRESSING_BYTES = 256;

export interface ArchiveEntry {
  path: string;
  kind: keyof typeof MODES;
  /** A link's content is its target. It may be called twice. */
  open(): Promise<FileSource | undefined>;
}

/** Files are read no faster than the zip is. */
export function zipOf(entries: ArchiveEntry[], share: TenantShare): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  let reading: Readable | undefined;
  output.on('close', () => reading?.destroy());
  zip.on('error', (error) => output.destroy(error));

  async function addLarge({ path, kind, open }: ArchiveEntry): Promise<void> {
    const file = await open();
    if (!file) return;
    if (output.destroyed) return file.release?.();
    reading = file.read();
    zip.addReadStream(reading, entryName(path), { mode: MODES[kind] });
    await finished(reading);
  }

  async function fill(): Promise<void> {
    for (let first = 0; first < entries.length; first += BATCH) {
      const batch = entries.slice(first, first + BATCH);
      const contents = await Promise.all(batch.map(readIfSmall));
      for (const [index, entry] of batch.entries()) {
        if (output.destroyed) return;
        const content = contents[index];
        if (!content) await addLarge(entry);
        else {
          const compress = content.length >= WORTH_COMPRESSING_BYTES;
          zip.addBuffer(content, entryName(entry.path), { mode: MODES[entry.kind], compress });
        }
      }
      await share.spend(batch.length * ENTRY_MS);
      if (output.destroyed) return;
      if (output.writableNeedDrain) await once(output, 'drain');
    }
    zip.end();
  }
  fill().catch((error) => output.destroy(error));
  return output;
}

async function readIfSmall({ open }: ArchiveEntry): Promise<Buffer | undefined> {
  const file = await open();
  if (file && file.bytes > 0 && file.bytes <= SMALL_BYTES)
    return Buffer.concat(await file.read({ start: 0, end: file.bytes - 1 }).toArray());
  await file?.release?.();
  return file?.bytes === 0 ? Buffer.alloc(0) : undefined;
}

/** Some extractors take a backslash for a separator and `c:` for a drive, and would write outside their folder. */
function entryName(path: string): string {
  return path.replaceAll('\\', '%5C').replace(/^([a-z]):/i, '$1%3A');
}
