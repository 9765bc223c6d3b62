import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { lstat, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { exactName } from './terminal/text.ts';

export interface SavedFile {
  file: string;
  bytes: number;
}

/** Where a path that an agent chose goes under `directory`. It passes through no link, and into no `.git`. */
export async function placeUnder(directory: string, path: string): Promise<string> {
  const segments = path.split('/');
  const refuse = (why: string): never => {
    throw new Error(`Refused to write "${exactName(path)}" under ${directory}: ${why}.`);
  };
  if (segments.some((segment) => ['', '.', '..'].includes(segment)))
    refuse('it is not a plain relative path');
  if (segments.some((segment) => segment.toLowerCase() === '.git')) refuse('git could run what lies in .git');
  let place = resolve(directory);
  for (const segment of segments.slice(0, -1)) {
    place = join(place, segment);
    const entry = await lstat(place).catch(() => undefined);
    if (entry && !entry.isDirectory()) refuse(`"${exactName(segment)}" is a link or a file there`);
  }
  return join(resolve(directory), path);
}

export async function requireFree(file: string, remedy = 'Pass --force to replace it.'): Promise<void> {
  if (await lstat(file).catch(() => undefined))
    throw new Error(`${exactName(file)} exists already. ${remedy}`);
}

/** The file appears whole or not at all. A link at its name is replaced, and never written through. */
export async function saveFile(file: string, response: Response): Promise<SavedFile> {
  const partial = join(dirname(file), `.${randomUUID()}.partial`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(response.body ?? [], createWriteStream(partial, { flags: 'wx' }));
    await rename(partial, file);
    return { file: resolve(file), bytes: (await stat(file)).size };
  } finally {
    await rm(partial, { force: true });
  }
}
