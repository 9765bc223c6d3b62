import type { Journal } from './journal.ts';
import { type GitSource, withoutPassword } from './suite.ts';

/** Tasks with the same repository and ref share one commit. */
export function sourceOf({ url, ref }: GitSource): string {
  return JSON.stringify([withoutPassword(url), ref ?? null]);
}

/** The source at the commit that its ref had when the evaluation first saw it. */
export function pinned(git: GitSource, { pins }: Journal): GitSource {
  return { ...git, ref: pins.get(sourceOf(git)) ?? git.ref };
}
