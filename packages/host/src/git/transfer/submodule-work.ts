import { join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { nameWithin } from '../../paths.ts';
import { type RawPath, readable } from '../../snapshots/raw-paths.ts';
import { gitDirectoryOf } from '../repository.ts';
import { unlessGitFails } from '../run.ts';
import { type OwnRepository, type Place, withOwnRepository } from './own-repository.ts';
import { type Staged, stageWork, type Work } from './stage-work.ts';

/**
 * A push sends nothing to a submodule's repository. This gives the submodules that hold changes, and refuses a link to
 * a commit that only the workspace has, since nobody could check the branch out.
 */
export async function changedSubmodules(
  { repository, baseCommit }: { repository: OwnRepository; baseCommit: string | undefined },
  { gitlinks }: Staged,
  work: Work,
  place: Place,
): Promise<RawPath[]> {
  const changed: RawPath[] = [];
  for (const [path, commit] of gitlinks) {
    const name = readable(path);
    const gitDirectory = await gitDirectoryOf(join(work.workspace, name));
    if (!gitDirectory || nameWithin(work.workspace, gitDirectory) === undefined) continue;
    const cloned =
      baseCommit && (await repository.git('rev-parse', `${baseCommit}:${name}`).catch(unlessGitFails));
    const isUnchanged = await withOwnRepository(gitDirectory, place, async (submodule) => {
      const isNew = commit !== cloned && (await submodule.commitOf(commit));
      if (
        isNew &&
        (await submodule.git(
          'rev-list',
          '-1',
          commit,
          '--not',
          '--remotes',
          ...(cloned ? ['--ignore-missing', cloned] : []),
        ))
      )
        throw new ProtocolError(
          'INVALID_STATE',
          `The repository in ${JSON.stringify(name)} is recorded at a commit that only the workspace has, so nobody could check the branch out. Have the agent put it back, or add its files in place of the link.`,
        );
      const { tree, omitted } = await stageWork(submodule, work, { folder: `${path}/` });
      const [head, itsTree] = (await submodule.git('rev-parse', 'HEAD', 'HEAD^{tree}')).split('\n');
      return head === commit && tree === itsTree && omitted.length === 0;
    }).catch(unlessGitFails);
    if (!isUnchanged) changed.push(path);
  }
  return changed;
}
