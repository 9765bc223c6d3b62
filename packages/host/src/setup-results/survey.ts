import { createHash } from 'node:crypto';
import { asksForCopyOfSource, isInstallInput, isLockFile, requirementsNamedBy } from './ecosystems.ts';
import { type Folders, isInGit } from './format.ts';
import { contentOf, entriesOf, type Listing, versionOf } from './listing.ts';

const MAX_HASHED_BYTES = 256 * 2 ** 20;
const GIT_STATE = /^workspace\/\.git\/(HEAD|config|packed-refs)$/;

/** The folders before setup. */
export interface Survey {
  /** A digest of the workspace's names, modes and sizes. It tells a clone with submodules from one without. */
  tree: string;
  /** A digest that stays the same until something is added, removed or replaced. */
  inodes: string;
  /** A digest of all that decides what is installed. Absent if no lock file pins that. */
  locks: string | undefined;
  /** Digests of git's `HEAD`, `config` and `packed-refs`, in which clones of one commit differ. */
  git: Record<string, string>;
  /** The time of the newest file outside `.git`. */
  clonedMs: number;
  /** A `Listing` as JSON, so that it passes the event loop as one text. */
  listing: string;
}

export async function survey(
  { folders, commands }: { folders: Folders; commands: readonly string[] },
  throwIfStopped: () => void,
): Promise<Survey> {
  const [tree, inodes, locks] = [createHash('sha256'), createHash('sha256'), createHash('sha256')];
  const requirements = requirementsNamedBy(commands);
  const listing: Listing = new Map();
  const git: Survey['git'] = {};
  let [hasLock, isPinned, room, clonedMs] = [false, true, MAX_HASHED_BYTES, 0];
  for await (const entry of entriesOf(folders, throwIfStopped)) {
    const { path, name, stats } = entry;
    listing.set(path, versionOf(entry));
    if (path !== 'workspace/.git/index') inodes.update(`${path}\0${stats.ino}\0`);
    if (!path.startsWith('workspace/')) continue;
    const isReadable = stats.isFile() && stats.size <= room;
    if (GIT_STATE.test(path) && isReadable) git[name] = digestOf(contentOf(entry));
    if (isInGit(path)) continue;
    tree.update(`${path}\0${stats.isDirectory() ? '' : `${stats.mode} ${stats.size}`}\0`);
    if (!stats.isDirectory()) clonedMs = Math.max(clonedMs, Number(stats.mtimeMs));

    const isLock = isLockFile(path) || requirements.some((each) => path.endsWith(each));
    if (stats.isDirectory() || !(isLock || isInstallInput(path))) continue;
    hasLock ||= isLock;
    isPinned &&= isReadable;
    if (!isPinned) continue;
    const content = contentOf(entry);
    room -= content.length;
    locks.update(`${path}\0${digestOf(content)}\0`);
    isPinned = !asksForCopyOfSource(path, content);
  }
  return {
    tree: tree.digest('base64url'),
    inodes: inodes.digest('base64url'),
    locks: hasLock && isPinned ? locks.digest('base64url') : undefined,
    git,
    clonedMs,
    listing: JSON.stringify([...listing]),
  };
}

function digestOf(content: Buffer): string {
  return createHash('sha256').update(content).digest('base64url');
}
