import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createInflate } from 'node:zlib';
import { ensurePrivateDirectory, writePrivateFile } from '../directories.ts';
import type { GitOptions } from '../git/run.ts';
import { exists } from '../missing.ts';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

// `info/attributes` outranks every .gitattributes.
const RAW_BYTES = '* -text !eol !filter !ident !working-tree-encoding !diff\n';

const CONFIG = {
  // Nothing is ever packed, which `readBlob` relies on.
  'core.bigFileThreshold': '1024g',
  // Shorter names and no checksum make the index cheaper to write.
  'index.version': '4',
  'index.skipHash': 'true',
};

/** Lays out a git directory. HEAD comes last, so a store that has it is whole. */
export async function createStore(directory: string): Promise<void> {
  if (await exists(join(directory, 'HEAD'))) return;
  const root = await ensurePrivateDirectory(directory);
  for (const name of ['objects', 'refs']) await mkdir(join(root, name), { recursive: true });
  await writePrivateFile(root, 'info/attributes', RAW_BYTES);
  await writePrivateFile(root, 'HEAD', 'ref: refs/heads/unused\n');
}

/** Naming the git directory keeps git from looking for the work tree's own, and so from its config and hooks. */
export function inStore(directory: string, workTree?: string, index = join(directory, 'index')): GitOptions {
  return {
    cwd: workTree ?? directory,
    env: { GIT_DIR: directory, GIT_WORK_TREE: workTree, GIT_INDEX_FILE: index },
    config: CONFIG,
  };
}

export function objectPath(directory: string, object: string): string {
  return join(directory, 'objects', object.slice(0, 2), object.slice(2));
}

/** Reads a loose object with no process, since an archive reads thousands. `end` is inclusive. */
export async function* readBlob(
  directory: string,
  { object, bytes }: { object: string; bytes: number },
  { start, end }: { start: number; end: number },
): AsyncGenerator<Buffer> {
  const file = createReadStream(objectPath(directory, object));
  let position = -`blob ${bytes}\0`.length;
  for await (const chunk of pipeline(file, createInflate({ chunkSize: 65_536 }), () => {})) {
    const part: Buffer = chunk.subarray(Math.max(0, start - position), end + 1 - position);
    if (part.length > 0) yield part;
    position += chunk.length;
    if (position > end) return;
  }
}
