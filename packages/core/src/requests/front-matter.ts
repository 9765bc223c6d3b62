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
import type { Pace } from '../ports/pace.ts';
import { ThreadPool } from '../util/thread-pool.ts';

/** What takes longer to parse goes to a thread. */
const MAX_INLINE_MS = 2;

const threads = new ThreadPool<FrontMatterJob, FrontMatter>(startFrontMatterThread);

/**
 * Parses the front matter in these skills or plugins without holding the event loop, so that checking them all at
 * once finds it cached. It refuses nothing: the check does.
 */
export async function parseFrontMatterAhead(
  folders: readonly Skill[],
  pace: Pick<Pace, 'tenant' | 'spend'>,
): Promise<void> {
  for (const job of frontMatterIn(folders)) {
    const costMs = costOfFrontMatter(job);
    if (costMs > MAX_INLINE_MS) keepFrontMatter(job, await threads.run(pace.tenant, job));
    else {
      frontMatterOf(...job);
      await pace.spend(costMs);
    }
  }
}
