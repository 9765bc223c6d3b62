import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lutimesSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { covers, type RawPath } from '../snapshots/raw-paths.ts';
import { type Entry, walk } from '../walk.ts';
import { pathLengthsOf, relocation, spellingsOf } from './absolute-paths.ts';
import { type Folders, MAX_REWRITTEN_BYTES, NotCacheable, parentOf } from './format.ts';
import { contentOf } from './listing.ts';

interface RelocateJob {
  folders: Folders;
  /** The folders for which the files were made. */
  from: Folders;
  /** What setup left in the workspace. A path that ends in a slash stands for all below it. */
  paths: readonly RawPath[];
  scratch: string;
}

/**
 * Replaces the old paths in the home, in `paths`, and in each virtual environment and `node_modules`. An agent may have
 * worked there, so what cannot be read or replaced is passed over. It can be repeated.
 */
export async function relocate(job: RelocateJob, throwIfStopped: () => void): Promise<void> {
  const { folders, from, scratch } = job;
  const replacePaths = relocation(from, folders);
  const olds = [...new Set(spellingsOf(from))].map((each) => Buffer.from(each, 'latin1'));
  const isSameLength = pathLengthsOf(from) === pathLengthsOf(folders);
  const isListed = covers(job.paths);

  function rewrite(entry: Entry): void {
    const { stats, location } = entry;
    if (stats.size > MAX_REWRITTEN_BYTES) return;
    const content = stats.isFile() ? contentOf(entry) : readlinkSync(location, 'buffer');
    if (!olds.some((old) => content.includes(old)) || (!isSameLength && content.includes(0))) return;
    const next = Buffer.from(replacePaths(content.toString('latin1')), 'latin1');
    const draft = join(scratch, randomUUID());
    if (stats.isFile()) {
      writeFileSync(draft, next);
      chmodSync(draft, Number(stats.mode) & 0o777);
    } else symlinkSync(next, draft);
    const time = Number(stats.mtimeNs / 1000n) / 1e6;
    lutimesSync(draft, time, time);
    renameSync(draft, location);
  }

  for (const [name, folder] of Object.entries(folders)) {
    if (folder === undefined) continue;
    const installed = new Set<RawPath>(name === 'home' ? [''] : []);
    for await (const entry of walk(folder, { includes: (path) => path !== '.git', onOmitted() {} })) {
      throwIfStopped();
      const { path, stats, location } = entry;
      const isInstalled = installed.has(parentOf(path));
      if (stats.isDirectory()) {
        const mark = Buffer.concat([location, Buffer.from('/pyvenv.cfg')]);
        if (isInstalled || entry.name === 'node_modules' || existsSync(mark)) installed.add(path);
      } else if (isInstalled || isListed(path)) unlessDenied(() => rewrite(entry));
    }
  }
}

function unlessDenied(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof NotCacheable) && (error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
  }
}
