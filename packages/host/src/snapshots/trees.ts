import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { runGit, streamGit } from '../git/run.ts';
import { exists } from '../missing.ts';
import { EMPTY_TREE, inStore, objectPath } from './object-store.ts';
import { quoteAmbiguousHeaders } from './patch-headers.ts';
import { readable, splitRecords } from './raw-paths.ts';

export interface SnapshotEntry {
  path: string;
  kind: 'file' | 'link';
  bytes: number;
  executable: boolean;
}

export interface StoredEntry extends SnapshotEntry {
  object: string;
}

/** `kind` and `bytes` describe the file after the change or, if it was deleted, before. */
export interface SnapshotChange extends Omit<SnapshotEntry, 'executable'> {
  status: 'added' | 'modified' | 'deleted';
}

const kindOf = (mode: string | undefined): SnapshotEntry['kind'] => (mode === '120000' ? 'link' : 'file');

/** Gives every entry in the byte order of paths, or those at `path`. */
export async function readEntries(directory: string, id: string, path?: string): Promise<StoredEntry[]> {
  if (id === EMPTY_TREE) return [];
  await requireSnapshots(directory, id);
  const which = path === undefined ? ['-r', id] : [id, '--', path];
  const { stdout } = await runGit(['ls-tree', '-z', '--long', '--full-tree', ...which], inStore(directory));
  return splitRecords(stdout).flatMap((record) => {
    const tab = record.indexOf('\t');
    const [mode, type, object = '', size] = record.slice(0, tab).split(/ +/);
    if (type !== 'blob') return [];
    const executable = mode === '100755';
    return {
      path: readable(record.slice(tab + 1)),
      kind: kindOf(mode),
      bytes: Number(size),
      executable,
      object,
    };
  });
}

export async function readChanges(directory: string, from: string, to: string): Promise<SnapshotChange[]> {
  await requireSnapshots(directory, from, to);
  if (from === to) return [];
  const { stdout } = await runGit(['diff-tree', '-r', '-z', '--no-renames', from, to], inStore(directory));
  const changes: Omit<SnapshotChange, 'bytes'>[] = [];
  let objects = '';
  const fields = splitRecords(stdout).values();
  for (const field of fields) {
    const [oldMode, newMode, oldObject, newObject, letter] = field.slice(1).split(' ');
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
    const [mode, object] = status === 'deleted' ? [oldMode, oldObject] : [newMode, newObject];
    changes.push({ path: readable(fields.next().value ?? ''), status, kind: kindOf(mode) });
    objects += `${object}\n`;
  }
  const options = { ...inStore(directory), input: Buffer.from(objects) };
  const measured = await runGit(['cat-file', '--buffer', '--batch-check=%(objectsize)'], options);
  const sizes = measured.stdout.toString().split('\n');
  return changes.map((change, index) => ({ ...change, bytes: Number(sizes[index]) }));
}

export async function* readPatch(directory: string, from: string, to: string): AsyncGenerator<Buffer> {
  await requireSnapshots(directory, from, to);
  if (from === to) return;
  const args = ['diff-tree', '-r', '--binary', '--full-index', '--no-renames', from, to];
  yield* quoteAmbiguousHeaders(streamGit(args, inStore(directory)));
}

export async function restoreTree(directory: string, id: string, destination: string): Promise<void> {
  await requireSnapshots(directory, id);
  await mkdir(destination, { recursive: true, mode: 0o700 });
  if (id === EMPTY_TREE) return;
  const index = join(directory, `restore-${randomUUID()}`);
  try {
    await runGit(['read-tree', id], inStore(directory, destination, index));
    await runGit(['checkout-index', '--all', '--force'], inStore(directory, destination, index));
  } finally {
    await rm(index, { force: true });
  }
}

async function requireSnapshots(directory: string, ...ids: string[]): Promise<void> {
  for (const id of ids) {
    if (id === EMPTY_TREE) continue;
    const stored = /^[0-9a-f]{40}$/.test(id) && (await exists(objectPath(directory, id)));
    if (!stored)
      throw new ProtocolError('NOT_FOUND', `This conversation has no snapshot ${JSON.stringify(id)}.`);
  }
}
