import type { Call } from '../neutral.ts';
import type { Draft } from './draft.ts';

export type Level = Call['reasoning'];

const LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

export function levelNamed(name: string | undefined, draft: Draft): Level {
  if (name === undefined || /^(auto|default|thinking_level_unspecified)$/i.test(name)) return undefined;
  const level = LEVELS.find((each) => each === name.toLowerCase());
  if (!level) draft.omit(`the reasoning effort ${name}`);
  return level;
}

/** A negative budget leaves it to the model. */
export function levelOfBudget(tokens: number | undefined): Level {
  if (tokens === undefined || tokens < 0) return undefined;
  if (tokens === 0) return 'none';
  if (tokens <= 4096) return 'low';
  return tokens <= 16_384 ? 'medium' : 'high';
}
