import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ProtocolError } from '@harness-runtime/protocol';
import { type GitOptions, runGit, streamGit } from '../git/run.ts';
import { exists } from '../missing.ts';
import { EMPTY_TREE, inStore, objectPath } from './object-store.ts';
import { quoteAmbiguousHeaders } from './patch-headers.ts';
import { joinRecords, type RawPath, readable, splitRecords } from './raw-paths.ts';

export interface SnapshotEntry {
  path: string;
  kind: 'file' | 'link';
  bytes: number;
  executable: boolean;
}

export interface StoredEntry extends SnapshotEntry {
  raw: RawPath;
  object: string;
}

/** `kind` and `bytes` describe the file after the change or, if it was deleted, before. */
export interface SnapshotChange extends Omit<SnapshotEntry, 'executable'> {
  status: 'added' | 'modified' | 'deleted';
}

/** `mode` and `object` are those after the change or, for a deletion, before. */
export interface Difference extends Pick<SnapshotChange, 'status'> {
  path: RawPath;
  mode: string;
  object: string;
}

/** As in a tree or an index: the mode, a space and the object. */
export type Version = string;

/** Of one path. Each is absent where there was no file. */
export interface Versions {
  before?: Version | undefined;
  after?: Version | undefined;
}

/** The snapshots on either side of some work. */
export interface Span {
  before: string;
  after: string;
}

const NO_FILE = `0 ${'0'.repeat(40)}`;

const kindOf = (mode: string | undefined): SnapshotEntry['kind'] => (mode === '120000' ? 'link' : 'file');

/** Gives every entry in the byte order of paths, or those at `path`. */
export async function readEntries(directory: string, id: string, path?: string): Promise<StoredEntry[]> {
  if (id === EMPTY_TREE) return [];
  await requireSnapshots(directory, id);
  const which = path === undefined ? ['-r', id] : [id, '--', path];
  const { stdout } = await runGit(['ls-tree', '-z', '--long', '--full-tree', ...which], inStore(directory));
  const entries: StoredEntry[] = [];
  for (const [at, record] of splitRecords(stdout).entries()) {
    // A large repository must not hold up every stream while it is listed.
    if (at % 1000 === 999) await nextTurn();
    const tab = record.indexOf('\t');
    const [mode, type, object = '', size] = record.slice(0, tab).split(/ +/);
    if (type !== 'blob') continue;
    const executable = mode === '100755';
    const raw = record.slice(tab + 1);
    entries.push({ path: readable(raw), raw, kind: kindOf(mode), bytes: Number(size), executable, object });
  }
  return entries;
}

export async function readFolders(directory: string, id: string): Promise<string[]> {
  if (id === EMPTY_TREE) return [];
  const { stdout } = await runGit(['ls-tree', '-z', '-r', '-d', '--name-only', id], inStore(directory));
  return splitRecords(stdout).map(readable);
}

/** Of each path that differs. */
export async function readVersions(
  directory: string,
  from: string,
  to: string,
): Promise<Map<RawPath, Versions>> {
  await requireSnapshots(directory, from, to);
  const versions = new Map<RawPath, Versions>();
  if (from === to) return versions;
  const { stdout } = await runGit(['diff-tree', '-r', '-z', '--no-renames', from, to], inStore(directory));
  const fields = splitRecords(stdout).values();
  for (const field of fields) {
    const [oldMode, newMode, oldObject, newObject, letter] = field.slice(1).split(' ');
    versions.set(fields.next().value ?? '', {
      before: letter === 'A' ? undefined : `${oldMode} ${oldObject}`,
      after: letter === 'D' ? undefined : `${newMode} ${newObject}`,
    });
  }
  return versions;
}

export async function readDifferences(directory: string, from: string, to: string): Promise<Difference[]> {
  return Array.from(await readVersions(directory, from, to), ([path, { before, after }]) => {
    const [mode = '', object = ''] = (after ?? before ?? '').split(' ');
    return { path, status: !before ? 'added' : after ? 'modified' : 'deleted', mode, object };
  });
}

/** Two snapshots of the paths that these spans changed: each as the first found it, and as the last left it. */
export async function joinSpans(directory: string, spans: readonly Span[]): Promise<Span> {
  const [first, last] = [new Map<RawPath, Version | undefined>(), new Map<RawPath, Version | undefined>()];
  for (const span of spans) {
    for (const [path, { before, after }] of await readVersions(directory, span.before, span.after)) {
      if (!first.has(path)) first.set(path, before);
      last.set(path, after);
    }
  }
  return {
    before: await withFiles(directory, EMPTY_TREE, first),
    after: await withFiles(directory, EMPTY_TREE, last),
  };
}

export async function readChanges(directory: string, from: string, to: string): Promise<SnapshotChange[]> {
  const differences = await readDifferences(directory, from, to);
  if (differences.length === 0) return [];
  const objects = differences.map(({ object }) => `${object}\n`).join('');
  const options = { ...inStore(directory), input: Buffer.from(objects) };
  const measured = await runGit(['cat-file', '--buffer', '--batch-check=%(objectsize)'], options);
  const sizes = measured.stdout.toString().split('\n');
  return differences.map(({ path, status, mode }, index) => ({
    path: readable(path),
    status,
    kind: kindOf(mode),
    bytes: Number(sizes[index]),
  }));
}

export async function* readPatch(directory: string, from: string, to: string): AsyncGenerator<Buffer> {
  await requireSnapshots(directory, from, to);
  if (from !== to) yield* streamPatch(from, to, inStore(directory));
}

export function streamPatch(from: string, to: string, options: GitOptions): AsyncIterable<Buffer> {
  const args = ['diff-tree', '-r', '--binary', '--full-index', '--no-renames', from, to];
  return quoteAmbiguousHeaders(streamGit(args, options));
}

export async function restoreTree(directory: string, id: string, destination: string): Promise<void> {
  await requireSnapshots(directory, id);
  await mkdir(destination, { recursive: true, mode: 0o700 });
  if (id === EMPTY_TREE) return;
  await withIndexOf(directory, id, (index) =>
    runGit(['checkout-index', '--all', '--force'], inStore(directory, destination, index)),
  );
}

/** Writes these versions of files, which the store holds, under a directory that exists. */
export async function restoreFiles(
  directory: string,
  files: Iterable<[RawPath, Version]>,
  destination: string,
): Promise<void> {
  await restoreTree(directory, await withFiles(directory, EMPTY_TREE, files), destination);
}

/** Gives the id of a snapshot that also holds these files. */
export function extendTree(directory: string, id: string, files: readonly Difference[]): Promise<string> {
  return withFiles(
    directory,
    id,
    files.map(({ mode, object, path }) => [path, `${mode} ${object}`]),
  );
}

/** Gives the id of a snapshot with these versions of files, and without those that have none. */
export async function withFiles(
  directory: string,
  id: string,
  files: Iterable<[RawPath, Version | undefined]>,
): Promise<string> {
  const input = joinRecords(Array.from(files, ([path, version = NO_FILE]) => `${version}\t${path}`));
  if (input.length === 0) return id;
  return withIndexOf(directory, id, async (index) => {
    const options = inStore(directory, undefined, index);
    await runGit(['update-index', '-z', '--index-info'], { ...options, input });
    return (await runGit(['write-tree'], options)).stdout.toString().trim();
  });
}

async function withIndexOf<Result>(
  directory: string,
  id: string,
  work: (index: string) => Promise<Result>,
): Promise<Result> {
  const index = join(directory, `index-${randomUUID()}`);
  try {
    await runGit(['read-tree', id], inStore(directory, undefined, index));
    return await work(index);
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
