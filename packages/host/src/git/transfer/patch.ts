import { join } from 'node:path';
import { Readable } from 'node:stream';
import { streamPatch } from '../../snapshots/trees.ts';
import { unlessGitFails } from '../run.ts';
import { type OwnRepository, openOwnRepository, type Place } from './own-repository.ts';
import { stageWork, type Work } from './stage-work.ts';

interface PatchOptions extends Place {
  work: Work;
  ref: string | undefined;
  baseCommit: string | undefined;
  /** The commits that the conversation has brought to the remote. */
  pushed: readonly string[];
}

export interface ClonePatch {
  /** The commit to which it applies. Absent for a repository that was empty. */
  base: string | undefined;
  /** Read it to its end, or destroy it. */
  content: Readable;
}

/** All the work in a clone, committed or not. `undefined` if its repository no longer has the commit that it began at. */
export async function patchOfClone(options: PatchOptions): Promise<ClonePatch | undefined> {
  const { work } = options;
  const repository = await openOwnRepository(join(work.workspace, '.git'), options).catch(unlessGitFails);
  if (!repository) return undefined;
  try {
    const [{ tree }, base] = [await stageWork(repository, work, options), await baseOf(repository, options)];
    const from = await (base
      ? repository.git('rev-parse', '--verify', `${base}^{tree}`)
      : repository.git('mktree'));
    const content = Readable.from(streamPatch(from, tree, repository.options), { objectMode: false });
    return { base, content: content.once('close', () => repository.close().catch(() => {})) };
  } catch (error) {
    await repository.close();
    return unlessGitFails(error);
  }
}

/** What the agent took in from the cloned branch, by a rebase or a merge, is not its work. What it pushed there is. */
async function baseOf(
  repository: OwnRepository,
  { ref = 'HEAD', baseCommit, pushed }: PatchOptions,
): Promise<string | undefined> {
  if (!baseCommit) return undefined;
  const upstream =
    (await repository.commitOf(`refs/remotes/origin/${ref.replace(/^refs\/heads\//, '')}`)) ??
    (await repository.commitOf('refs/remotes/origin/HEAD'));
  const shared = upstream && (await repository.git('merge-base', 'HEAD', upstream).catch(unlessGitFails));
  if (
    !shared ||
    shared === baseCommit ||
    (await repository.git('rev-list', '-1', baseCommit, '--not', shared))
  )
    return baseCommit;
  const taken = new Set((await repository.git('rev-list', shared, '--not', baseCommit)).split('\n'));
  return pushed.some((commit) => taken.has(commit)) ? baseCommit : shared;
}
