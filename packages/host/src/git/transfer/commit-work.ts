import { ProtocolError } from '@harness-runtime/protocol';
import { readable } from '../../snapshots/raw-paths.ts';
import { DEFAULT_AUTHOR, type GitAuthor } from '../settings.ts';
import type { OwnRepository, Place } from './own-repository.ts';
import type { PushRecord } from './push-record.ts';
import { stageWork, type Work } from './stage-work.ts';
import { changedSubmodules } from './submodule-work.ts';

export interface CommitOptions extends Place {
  work: Work;
  baseCommit: string | undefined;
  message: string;
  /** The committer if absent. */
  author: GitAuthor | undefined;
  committer: GitAuthor | undefined;
}

interface Committed extends Pick<PushRecord, 'made'> {
  /** What HEAD is at now. */
  commit: string;
  omitted: string[];
}

/** Commits what is uncommitted, if anything is. With the tree and the parent of `last`, it takes that one's time too. */
export async function commitWork(
  repository: OwnRepository,
  options: CommitOptions,
  last: PushRecord['made'],
): Promise<Committed> {
  const { work, baseCommit, message, committer, author = committer } = options;
  if (repository.unfinished)
    refuse(
      `The workspace is in the middle of a ${repository.unfinished}. Have the agent finish or abort it, and push again.`,
    );
  const staged = await stageWork(repository, work, { baseCommit });
  if (staged.hasConflicts)
    refuse('The workspace has unresolved conflicts. Have the agent resolve them, and push again.');
  const submodules = await changedSubmodules({ repository, baseCommit }, staged, work, options);
  const omitted = [...new Set([...staged.omitted, ...submodules])].map(readable).sort();
  const { tree } = staged;
  const parent = await repository.commitOf('HEAD');
  if (parent && tree === (await repository.git('rev-parse', `${parent}^{tree}`)))
    return { commit: parent, omitted, made: last };
  if (!parent && !(await repository.git('ls-tree', tree)))
    refuse('The workspace has no commit and no file, so there is nothing to push.');

  const seconds =
    last?.tree === tree && last.parent === parent ? last.seconds : Math.floor(Date.now() / 1000);
  const env = { ...identity('AUTHOR', author, seconds), ...identity('COMMITTER', committer, seconds) };
  const input = Buffer.from(`${message.trimEnd()}\n`);
  const commit = String(
    await repository.run(['commit-tree', ...(parent ? ['-p', parent] : []), tree], { env, input }),
  ).trim();
  await repository.run(['update-ref', '-m', 'commit: for a push', 'HEAD', commit], { env });
  return { commit, omitted, made: { ...(parent && { parent }), tree, seconds } };
}

function identity(role: string, person: GitAuthor | undefined, seconds: number): Record<string, string> {
  return {
    [`GIT_${role}_NAME`]: person?.name ?? DEFAULT_AUTHOR.name,
    [`GIT_${role}_EMAIL`]: person?.email ?? DEFAULT_AUTHOR.email,
    [`GIT_${role}_DATE`]: `@${seconds} +0000`,
  };
}

function refuse(message: string): never {
  throw new ProtocolError('INVALID_STATE', message);
}
