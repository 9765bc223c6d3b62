import {
  costOfFrontMatter,
  type FrontMatter,
  type FrontMatterJob,
  frontMatterIn,
  frontMatterOf,
  keepFrontMatter,
  startFrontMatterThread,
} from '@harness-runtime/formats/internal';
import type { Skill } from '@harness-runtime/protocol';
import { MAX_SHORT_STEP_MS } from '../fair-share/cost.ts';
import type { TenantShare } from '../fair-share/loop-share.ts';
import { ThreadPool } from './thread-pool.ts';

const threads = new ThreadPool<FrontMatterJob, FrontMatter>(startFrontMatterThread);

/**
 * Parses the front matter in these skills or plugins without holding the event loop, so that checking them all at
 * once finds it cached. It refuses nothing: the check does.
 */
export async function parseFrontMatterAhead(folders: readonly Skill[], share: TenantShare): Promise<void> {
  for (const job of frontMatterIn(folders)) {
    const costMs = costOfFrontMatter(job);
    if (costMs > MAX_SHORT_STEP_MS) keepFrontMatter(job, await threads.run(share.tenant, job));
    else {
      frontMatterOf(...job);
      await share.spend(costMs);
    }
  }
}
