import { parsingCostOf } from './budget.ts';
import { type FrontMatter, type FrontMatterJob, parseFrontMatter } from './parse.ts';

/** Room for all the skills of several requests. */
const MAX_CACHED = { entries: 2000, characters: 2 * 2 ** 20 };

/** Least recently used first. */
const cache = new Map<string, FrontMatter>();
let cachedCharacters = 0;

/** The answer is kept, since a skill is read at every step of a save and again for each execution. */
export function frontMatterOf(...job: FrontMatterJob): FrontMatter {
  const key = JSON.stringify(job);
  // From the key, since a slice of the file would keep the whole file in memory.
  return keep(key, cache.get(key) ?? parseFrontMatter(...(JSON.parse(key) as FrontMatterJob)));
}

/** About how many milliseconds `frontMatterOf` would take now. */
export function costOfFrontMatter(job: FrontMatterJob): number {
  return cache.has(JSON.stringify(job)) ? 0 : parsingCostOf(job[0]);
}

export function keepFrontMatter(job: FrontMatterJob, parsed: FrontMatter): void {
  keep(JSON.stringify(job), parsed);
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
