import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { type Entry, openEntry, readable, type Selection, walk } from '@harness-runtime/host/internal';
import { spellingsOf } from './spellings.ts';

const CHUNK_BYTES = 1024 * 1024;
/** Anything shorter stands in nearly every file. */
const MIN_LENGTH = 4;
/** A shorter secret may be a word such as `postgres`, which installed packages hold for reasons of their own. */
const MIN_UNIQUE_LENGTH = 16;
const INSTALLED = /(^|\/)(node_modules|site-packages|vendor|target|\.git\/objects)\/|(^|\/)\.git\/index$/;

interface Scrubbing {
  secrets: readonly string[];
  /** Files that have not changed since this time, in milliseconds, are not setup's. */
  since: number;
  /** The whole folder holds installed packages. */
  isInstalled?: boolean;
  isOffLimits?(path: string): boolean;
  /** The file as it was before setup. What it held then is the project's own. */
  earlier?(path: string): Promise<Buffer | undefined>;
}

interface Match {
  start: number;
  secret: Buffer;
}

/** Writes stars over each secret in the files that setup wrote, and gives the paths of those files. No process of setup may be left. */
export async function scrub(root: string, scrubbing: Scrubbing): Promise<string[]> {
  const { secrets, since, isInstalled, isOffLimits } = scrubbing;
  const bytesOf = (minLength: number): Buffer[] =>
    secrets
      .filter((secret) => secret.trim().length >= minLength)
      // A line of a key file, such as its heading, may stand in any program that reads such files.
      .flatMap((secret) =>
        spellingsOf(secret).filter((each) => !/^-----[^-]+-----$|^"\w+": "\D*",?$/.test(each)),
      )
      .map((spelling) => Buffer.from(spelling));
  const [all, unique] = [bytesOf(MIN_LENGTH), bytesOf(MIN_UNIQUE_LENGTH)];
  if (all.length === 0) return [];
  const selection: Selection = { includes: (path) => !isOffLimits?.(readable(path)), onOmitted() {} };
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const changed: string[] = [];
  for await (const entry of walk(root, selection)) {
    const sought = isInstalled || INSTALLED.test(entry.path) ? unique : all;
    if (!entry.stats.isFile() || entry.stats.ctimeMs < since || sought.length === 0) continue;
    const file = await openEntry(entry, selection);
    if (!file) continue;
    try {
      const found = await search(file, Number(entry.stats.size), sought, buffer);
      const earlier = found.length > 0 ? await scrubbing.earlier?.(readable(entry.path)) : undefined;
      const added = found.filter(({ secret }) => !earlier?.includes(secret));
      if (added.length === 0) continue;
      await overwrite(entry, file, added);
      changed.push(readable(entry.path));
    } finally {
      await file.close();
    }
  }
  return changed;
}

async function search(file: FileHandle, size: number, sought: Buffer[], buffer: Buffer): Promise<Match[]> {
  const overlap = sought.reduce((most, { length }) => Math.max(most, length), 0);
  const found: Match[] = [];
  for (let position = 0; position < size; position += CHUNK_BYTES - overlap) {
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, position);
    const chunk = buffer.subarray(0, bytesRead);
    for (const secret of sought)
      for (let at = chunk.indexOf(secret); at !== -1; at = chunk.indexOf(secret, at + secret.length))
        found.push({ start: position + at, secret });
  }
  return found;
}

async function overwrite(entry: Entry, file: FileHandle, matches: Match[]): Promise<void> {
  const mode = Number(entry.stats.mode) & 0o7777;
  await file.chmod(mode | 0o200);
  const writable = await open(
    entry.location,
    constants.O_WRONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
  );
  try {
    for (const { start, secret } of matches) await writable.write('*'.repeat(secret.length), start);
  } finally {
    await writable.close();
    await file.chmod(mode);
  }
}
