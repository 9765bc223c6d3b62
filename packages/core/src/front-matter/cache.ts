import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { MAX_SHORT_STEP_MS } from '../fair-share/cost.ts';
import type { TenantShare } from '../fair-share/loop-share.ts';
import { ThreadPool } from '../threads/thread-pool.ts';
import { parsingCostOf } from './budget.ts';
import { type FrontMatter, parseFrontMatter } from './parse.ts';

type Job = Parameters<typeof parseFrontMatter>;

/** Room for all the skills of several requests. */
const MAX_CACHED = { entries: 2000, characters: 2 * 2 ** 20 };

/** It lies beside this file in the source and in the library. The command's bundle has it as an entry of its own. */
const PROGRAM = `./front-matter-thread${extname(import.meta.url)}`;

const threads = new ThreadPool<Job, FrontMatter>(
  () =>
    new Worker(new URL(PROGRAM, import.meta.url), {
      execArgv: ['--no-warnings'],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    }),
);

/** Least recently used first. */
const cache = new Map<string, FrontMatter>();
let cachedCharacters = 0;

/** The answer is kept, since a skill is read at every step of a save and again for each execution. */
export function frontMatterOf(...job: Job): FrontMatter {
  const key = JSON.stringify(job);
  // From the key, since a slice of the file would keep the whole file in memory.
  return keep(key, cache.get(key) ?? parseFrontMatter(...(JSON.parse(key) as Job)));
}

/** Makes the next `frontMatterOf` cost nothing. Front matter that is slow to parse goes to a thread. */
export async function cacheFrontMatter(share: TenantShare, ...job: Job): Promise<void> {
  const key = JSON.stringify(job);
  const costMs = cache.has(key) ? 0 : parsingCostOf(job[0]);
  if (costMs > MAX_SHORT_STEP_MS) keep(key, await threads.run(share.tenant, job));
  else {
    frontMatterOf(...job);
    await share.spend(costMs);
  }
}

function keep(key: string, parsed: FrontMatter): FrontMatter {
  if (!cache.delete(key)) cachedCharacters += key.length;
  cache.set(key, parsed);
  for (const oldest of cache.keys()) {
    if (cache.size <= MAX_CACHED.entries && cachedCharacters <= MAX_CACHED.characters) break;
    cache.delete(oldest);
    cachedCharacters -= oldest.length;
  }
  return parsed;
}
