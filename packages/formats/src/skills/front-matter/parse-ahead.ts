import type { Skill } from '@harness-runtime/protocol';
import { startThread, ThreadPool } from '@harness-runtime/util/internal';
import { frontMatterIn } from '../skill.ts';
import { costOfFrontMatter, frontMatterOf, keepFrontMatter } from './cache.ts';
import type { FrontMatter, FrontMatterJob } from './parse.ts';

/** What takes longer to parse goes to a thread. */
const MAX_INLINE_MS = 2;

const threads = new ThreadPool<FrontMatterJob, FrontMatter>(() =>
  startThread('front-matter-thread', import.meta.url, { maxYoungGenerationSizeMb: 8 }),
);

/**
 * Parses the front matter in these skills or plugins without holding the event loop, so that checking them all at
 * once finds it cached. It refuses nothing: the check does.
 */
export async function parseFrontMatterAhead(
  folders: readonly Skill[],
  pace: { tenant: string; spend(costMs: number): Promise<void> | undefined },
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
