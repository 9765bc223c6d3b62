import type { FetchResult } from '@harness-runtime/protocol/deployment';
import type { Remote } from '../remote.ts';
import { FETCH, withExchange } from './exchange.ts';
import type { OwnRepository, Place } from './own-repository.ts';

const TRACKING = 'refs/remotes/origin/';
const MAX_LISTED = 1000;

interface FetchOptions extends Place {
  remote: Remote;
  /** The real path. */
  workspace: string;
  /** Awaited when all has arrived. If it throws, the workspace gets none of it. */
  admitFetched(): Promise<void>;
}

/** Updates the remote-tracking branches of a workspace, and brings the tags that point into them. */
export function fetchBranches(options: FetchOptions): Promise<FetchResult> {
  return withExchange({ ...options, verb: 'fetch from' }, async ({ repository, talk }) => {
    const before = await trackingBranches(repository);
    await talk([...FETCH, '--prune'], [`+refs/heads/*:${TRACKING}*`]);
    const after = await trackingBranches(repository);
    await options.admitFetched();
    await repository.writeBack();
    const updated = [...new Set([...after.keys(), ...before.keys()])]
      .filter((branch) => branch !== 'HEAD' && before.get(branch) !== after.get(branch))
      .map((branch) => ({ branch, ...(after.has(branch) && { commit: after.get(branch) }) }));
    return { updated: updated.slice(0, MAX_LISTED) };
  });
}

async function trackingBranches(repository: OwnRepository): Promise<Map<string, string>> {
  const listed = await repository.git('for-each-ref', '--format=%(refname:lstrip=3) %(objectname)', TRACKING);
  return new Map(
    Array.from(listed.matchAll(/^(.+) (\w+)$/gm), ([, branch = '', commit = '']) => [branch, commit]),
  );
}
