import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';

const MODES = { file: 0o100644, executable: 0o100755, link: 0o120777 };

export interface ArchiveEntry {
  path: string;
  kind: keyof typeof MODES;
  /** A link's content is its target. */
  open(): Promise<Readable | undefined>;
}

/** One file is open at a time, and it is read no faster than the zip is. */
export function zipOf(entries: ArchiveEntry[]): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  let reading: Readable | undefined;
  output.on('close', () => reading?.destroy());
  zip.on('error', (error) => output.destroy(error));

  async function fill(): Promise<void> {
    for (const { path, kind, open } of entries) {
      reading = await open();
      if (output.destroyed) return void reading?.destroy();
      if (!reading) continue;
      if (kind === 'link') {
        zip.addBuffer(await buffer(reading), entryName(path), { mode: MODES.link, compress: false });
        continue;
      }
      zip.addReadStream(reading, entryName(path), { mode: MODES[kind] });
      await finished(reading);
    }
    zip.end();
  }
  fill().catch((error) => output.destroy(error));
  return output;
}

/** Some extractors take a backslash for a separator and `c:` for a drive, and would write outside their folder. */
function entryName(path: string): string {
  return path.replaceAll('\\', '%5C').replace(/^([a-z]):/i, '$1%3A');
}
