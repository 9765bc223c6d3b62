import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { type Entry, openEntry, readable, type Selection, walk } from '@harness-runtime/host/internal';
import { digest } from '@harness-runtime/util/internal';
import { linesOf, spellingsOf } from './spellings.ts';

const CHUNK_BYTES = 1024 * 1024;
/** Anything shorter stands in nearly every file. */
const MIN_LENGTH = 4;
/** A shorter text may be a word such as `postgres`, which files hold for reasons of their own. */
const MIN_UNIQUE_LENGTH = 16;
/** Setup waits for the search that comes before it, and a larger file is data. */
const MAX_SURVEYED_BYTES = 16 * 1024 * 1024;
const INSTALLED =
  /(^|\/)((node_modules|site-packages|vendor|target|deps|Pods)\/|\.git\/(.+\/)?(objects\/|index$))/;

export interface Search {
  secrets: readonly string[];
  /** The whole folder holds installed packages. */
  isInstalled?: boolean;
  isOffLimits?(path: string): boolean;
}

interface Scrubbing extends Search {
  /** Files that have not changed since this time, in milliseconds, are not setup's. */
  since: number;
  /** What `findOwn` gave. */
  own?: readonly string[] | undefined;
}

interface Match {
  start: number;
  secret: Buffer;
}

/** Marks of the texts that look like a secret and are there before setup. They are the user's own, and no scrub may destroy them. */
export async function findOwn(root: string, search: Search, signal: AbortSignal): Promise<string[]> {
  const own = new Set<string>();
  const isWanted = ({ path, stats }: Entry): boolean => {
    signal.throwIfAborted();
    return stats.size <= MAX_SURVEYED_BYTES && !INSTALLED.test(path);
  };
  for await (const { entry, found } of holders(root, search, isWanted))
    for (const secret of new Set(found.map((match) => match.secret))) own.add(markOf(entry, secret));
  return [...own];
}

/** Writes stars over each secret in the files that setup wrote, and gives the paths of those files. No process of setup may be left. */
export async function scrub(root: string, scrubbing: Scrubbing): Promise<string[]> {
  const own = new Set(scrubbing.own);
  const isChanged = ({ stats }: Entry): boolean => stats.ctimeMs >= scrubbing.since;
  const changed: string[] = [];
  for await (const { entry, file, found } of holders(root, scrubbing, isChanged)) {
    const added = found.filter(({ secret }) => !own.has(markOf(entry, secret)));
    if (added.length === 0) continue;
    await overwrite(entry, file, added);
    changed.push(readable(entry.path));
  }
  return changed;
}

/** A word of the project is its own in every file, since a build copies it. */
function markOf({ path }: Entry, secret: Buffer): string {
  return digest(`${isUnique(secret) ? path : ''}\0${secret}`);
}

function isUnique({ length }: Buffer): boolean {
  return length >= MIN_UNIQUE_LENGTH;
}

function soughtFor(secrets: readonly string[]): Record<'inProject' | 'inPackages', Buffer[]> {
  const values = secrets.map((secret) => secret.trim()).filter(({ length }) => length >= MIN_LENGTH);
  // A line of a key file, such as its heading, may stand in any program that reads such files.
  const all = values.flatMap(spellingsOf).filter((each) => !/^-----[^-]+-----$|^"\w+": "\D*",?$/.test(each));
  // And a line of a settings file, such as XML's first, in any package.
  const common = new Set(
    values.flatMap(linesOf).filter((line) => !values.includes(line) && /[^\w+/=-]/.test(line)),
  );
  const bytesOf = (texts: string[]): Buffer[] => texts.map((text) => Buffer.from(text));
  return {
    inProject: bytesOf(all),
    inPackages: bytesOf(all.filter((each) => !common.has(each))).filter(isUnique),
  };
}

async function* holders(
  root: string,
  { secrets, isInstalled, isOffLimits }: Search,
  isWanted: (entry: Entry) => boolean,
): AsyncGenerator<{ entry: Entry; file: FileHandle; found: Match[] }> {
  const { inProject, inPackages } = soughtFor(secrets);
  if (inProject.length === 0) return;
  const selection: Selection = { includes: (path) => !isOffLimits?.(readable(path)), onOmitted() {} };
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for await (const entry of walk(root, selection)) {
    const sought = isInstalled || INSTALLED.test(entry.path) ? inPackages : inProject;
    if (!isWanted(entry) || !entry.stats.isFile() || sought.length === 0) continue;
    const file = await openEntry(entry, selection);
    if (!file) continue;
    try {
      const found = await matchesIn(file, Number(entry.stats.size), sought, buffer);
      if (found.length > 0) yield { entry, file, found };
    } finally {
      await file.close();
    }
  }
}

async function matchesIn(file: FileHandle, size: number, sought: Buffer[], buffer: Buffer): Promise<Match[]> {
  const overlap = sought.reduce((most, { length }) => Math.max(most, length), 0);
  const found: Match[] = [];
  let isBinary = false;
  for (let position = 0; position < size; position += CHUNK_BYTES - overlap) {
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, position);
    const chunk = buffer.subarray(0, bytesRead);
    isBinary ||= chunk.includes(0);
    for (const secret of sought)
      for (let at = chunk.indexOf(secret); at !== -1; at = chunk.indexOf(secret, at + secret.length))
        found.push({ start: position + at, secret });
  }
  // Stars over a word would break a program or a database.
  return isBinary ? found.filter(({ secret }) => isUnique(secret)) : found;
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
