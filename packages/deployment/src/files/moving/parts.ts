import { createHash, randomUUID } from 'node:crypto';
import { lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  PROVISION_FILE,
  removeDirectory,
  type Selection,
  TOOLS_FOLDER,
  walk,
} from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Bytes } from '../../blobs/blob-store.ts';
import { makeDirectory } from '../../disk.ts';
import { pack } from './pack.ts';
import { unpack } from './unpack.ts';

/** Records come before the snapshots that they name, so that one taken during a save is never named and missing. */
export const PARTS = ['records', 'snapshots', 'workspace', 'home'] as const;
export type Part = (typeof PARTS)[number];
export const ALL_BUT_HOME = PARTS.filter((part) => part !== 'home');

const MAX_PART_BYTES = 32 * 1024 ** 3;
/** Longer than a tick of the clock that stamps files. */
const CLOCK_TICK_MS = 20;

/** What each part holds of a conversation's directory. */
const NAMES: Record<Part, readonly string[]> = {
  records: [
    'executions',
    'rewinds',
    'workspace-path',
    'workspace-repository',
    'setup.json',
    'byproducts.json',
    'inherited.json',
    PROVISION_FILE,
  ],
  snapshots: ['snapshots'],
  workspace: ['workspace', TOOLS_FOLDER],
  home: ['home'],
};
/** These are blobs of their own. */
const INPUT_FILE = /^executions\/[^/]+\/input\/file_[0-9a-f]+(\.json)?$/;

interface Scan {
  /** Differs after any change that is worth saving. `undefined` when there is nothing to save. */
  fingerprint: string | undefined;
  /** When an entry last changed. */
  changedMs: number;
}

export async function scanPart(directory: string, part: Part): Promise<Scan> {
  const hash = createHash('sha256');
  let [entries, bytes, changedMs] = [0, 0, 0];
  for await (const { path, stats } of walk(directory, selectionOf(part))) {
    entries++;
    bytes += Number(stats.size);
    changedMs = Math.max(changedMs, Number(stats.ctimeMs));
    // Git names an object by its content, and rewrites its index even when nothing changed.
    const isKnownByName = stats.isDirectory() || part === 'snapshots';
    const version = isKnownByName ? '' : [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
    hash.update(`${path}\0${stats.mode} ${version}\0`);
  }
  if (bytes > MAX_PART_BYTES) {
    throw new ProtocolError(
      'LIMIT_EXCEEDED',
      `The conversation cannot be saved with more than 32 GiB in its ${part}. Keep large data elsewhere.`,
      { details: { limit: 'savedBytes' } },
    );
  }
  return { fingerprint: entries > 0 ? hash.digest('hex') : undefined, changedMs };
}

export async function* packPart(
  directory: string,
  part: Part,
  { changedMs }: Scan,
  onOmitted: Selection['onOmitted'],
): Bytes {
  // A write in the same tick as the last leaves the fingerprint as it was, so it has to be in this pack.
  if (Date.now() - changedMs < CLOCK_TICK_MS) await delay(CLOCK_TICK_MS);
  yield* pack(directory, selectionOf(part, onOmitted));
}

/** With no content, it removes the part. What was there stays unless the whole of the new one has arrived. */
export async function replacePart(directory: string, part: Part, content: Bytes | undefined): Promise<void> {
  const incoming = join(directory, `incoming-${randomUUID()}`);
  const discarded = (name: string): string => `${incoming}-old-${name}`;
  try {
    await makeDirectory(incoming);
    if (content) await unpack(content, incoming);
    // With no pause between, since a download may be opening files by these paths.
    for (const name of NAMES[part]) {
      if (exists(join(directory, name))) renameSync(join(directory, name), discarded(name));
      if (exists(join(incoming, name))) renameSync(join(incoming, name), join(directory, name));
    }
  } finally {
    await Promise.all([incoming, ...NAMES[part].map(discarded)].map(removeDirectory));
  }
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function selectionOf(part: Part, onOmitted: Selection['onOmitted'] = () => {}): Selection {
  return {
    includes: (path) => (path.includes('/') ? !INPUT_FILE.test(path) : NAMES[part].includes(path)),
    onOmitted,
  };
}
