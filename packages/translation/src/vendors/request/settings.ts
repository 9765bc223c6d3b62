import { createHash } from 'node:crypto';
import type { LanguageModelV4CallOptions, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { REASONING_LEVEL, type Writing } from '../vendor.ts';

type Level = LanguageModelV4CallOptions['reasoning'];

const LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** The level nearest to the one asked for. A harness asks for its own vendor's default, which a model with none refuses. */
export function levelAmong(asked: Level, taken: readonly string[], { omitted }: Writing): Level {
  if (asked === undefined || asked === 'provider-default') return undefined;
  const distance = (level: (typeof LEVELS)[number]): number =>
    Math.abs(LEVELS.indexOf(level) - LEVELS.indexOf(asked) - 0.1);
  const [nearest] = LEVELS.filter((level) => taken.includes(level)).sort((a, b) => distance(a) - distance(b));
  if (!nearest && asked !== 'none') omitted.add(REASONING_LEVEL);
  return nearest;
}

/** What any server that has reasoning levels takes. */
export const COMMON_LEVELS = ['low', 'medium', 'high'];

export function stopSequencesUpTo(most: number, { call, omitted }: Writing): string[] | undefined {
  if (!call.stopSequences?.length) return undefined;
  if (call.stopSequences.length > most) omitted.add(`the stop sequences after the first ${most}`);
  return call.stopSequences.slice(0, most);
}

/** OpenAI sends calls with the same key to the same cache. It is a hash, which tells the vendor nothing. */
export function cacheKeyOf(prompt: LanguageModelV4Prompt, { call, target }: Writing): string {
  const hash = createHash('sha256');
  const key = call.cacheKey ?? target.cacheKey;
  if (key) hash.update(key);
  else {
    const first = prompt.find((message) => message.role === 'user');
    for (const part of first?.content ?? []) if (part.type === 'text') hash.update(part.text);
  }
  return hash.digest('hex').slice(0, 32);
}
