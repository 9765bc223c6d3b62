import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { ProtocolError } from '@harness-runtime/protocol';
import type { GitSandbox } from '../git/run.ts';
import { createKeyedLock } from '../keyed-lock.ts';
import { type Baseline, type Opening, settleBaseline } from './baseline.ts';
import { readBlob } from './object-store.ts';
import { withOthersChanges } from './others-changes.ts';
import { changedOutside } from './outside.ts';
import type { Site } from './site.ts';
import { type Snapshot, takeSnapshot } from './take.ts';
import { watchTracked } from './tracked.ts';
import {
  joinSpans,
  readChanges,
  readEntries,
  readFolders,
  readPatch,
  restoreTree,
  type SnapshotChange,
  type SnapshotEntry,
  type Span,
  type StoredEntry,
} from './trees.ts';

interface SnapshotFile {
  kind: SnapshotEntry['kind'];
  bytes: number;
  /** Equal bytes have equal ids. */
  object: string;
  /** `end` is inclusive. The bytes of a link are the text of its target. */
  read(range?: { start: number; end: number }): Readable;
}

/** Calls may overlap. An id that this store never gave is `NOT_FOUND`. */
export interface Snapshots {
  take(signal?: AbortSignal): Promise<Snapshot>;
  /** Call it straight after taking `closing`, since it looks at the workspace. */
  baseline(opening: Opening, closing: Snapshot): Promise<Baseline>;
  /** Moves the start of `whole` so that it spans no file that changed within `others` alone. */
  withOthersChanges(whole: Span, others: readonly Span[]): Promise<string>;
  /** The files of the repository around the workspace that have changed since a time in milliseconds. */
  changedOutside(since: number, signal?: AbortSignal): Promise<string[]>;
  changes(from: string, to: string): Promise<SnapshotChange[]>;
  /** For `git apply`, binary files included. Empty when nothing changed. */
  patch(from: string, to: string): Readable;
  /** One span with the changes of all these, oldest first, and nothing that happened between them. */
  join(spans: readonly Span[]): Promise<Span>;
  /** In the byte order of paths. */
  list(id: string): Promise<SnapshotEntry[]>;
  /** The folders that hold its files, each before those inside it. */
  folders(id: string): Promise<string[]>;
  /** Follows no link, and gives `undefined` for a folder. */
  openFile(id: string, path: string): Promise<SnapshotFile | undefined>;
  /** Replaces what is in the way, writes through no link, and leaves other files alone. */
  restore(id: string, destination: string): Promise<void>;
}

/** By directory, so that opening a store twice in one process is safe. */
const inTurn = createKeyedLock();

/** `directory` holds all the state of one conversation's snapshots, and is made when first needed. */
export function openSnapshots(options: {
  directory: string;
  workspace: string;
  /** Keeps git inside the workspace, whose path must then be real. */
  sandbox?: GitSandbox | undefined;
  repository?: Site['repository'];
}): Snapshots {
  const directory = resolve(options.directory);
  const site = { ...options, directory, workspace: resolve(options.workspace) };
  const findTracked = watchTracked();
  // An archive opens every file that it has just listed, which should not cost a process each.
  let listed: { id: string; entries: WeakRef<Map<string, StoredEntry>> } | undefined;

  async function listEntries(id: string): Promise<Map<string, StoredEntry>> {
    const entries =
      (listed?.id === id && listed.entries.deref()) ||
      new Map((await readEntries(directory, id)).map((entry) => [entry.path, entry]));
    listed = { id, entries: new WeakRef(entries) };
    return entries;
  }

  async function findEntry(id: string, path: string): Promise<StoredEntry | undefined> {
    if (path.includes('\0') || path.split('/').some((name) => ['', '.', '..'].includes(name)))
      return undefined;
    // Git cannot be asked for an escaped name, nor for one too long for a command line.
    if (listed?.id === id || /%[89A-F]/.test(path) || path.length > 4096)
      return (await listEntries(id)).get(path);
    return (await readEntries(directory, id, path)).find((entry) => entry.path === path);
  }

  return {
    take: (signal) => inTurn(directory, () => takeSnapshot({ ...site, signal }, findTracked)),
    baseline: (opening, closing) => settleBaseline(site, opening, closing),
    withOthersChanges: (whole, others) => withOthersChanges(directory, whole, others),
    changedOutside: (since, signal) => changedOutside({ ...site, signal }, since),
    changes: (from, to) => readChanges(directory, from, to),
    patch: (from, to) => Readable.from(readPatch(directory, from, to), { objectMode: false }),
    join: (spans) => joinSpans(directory, spans),
    list: async (id) =>
      Array.from((await listEntries(id)).values(), ({ object: _, raw: _raw, ...entry }) => entry),
    folders: (id) => readFolders(directory, id),
    restore: (id, destination) => restoreTree(directory, id, resolve(destination)),
    async openFile(id, path) {
      const entry = await findEntry(id, path);
      return (
        entry && {
          kind: entry.kind,
          bytes: entry.bytes,
          object: entry.object,
          read: (range) => read(directory, entry, range),
        }
      );
    },
  };
}

function read(directory: string, entry: StoredEntry, range = { start: 0, end: entry.bytes }): Readable {
  if (!Number.isInteger(range.start) || range.start < 0 || !(range.end >= range.start - 1)) {
    throw new ProtocolError('VALIDATION_ERROR', `${range.start}-${range.end} is not a range of bytes.`);
  }
  return Readable.from(readBlob(directory, entry, range), { objectMode: false });
}
