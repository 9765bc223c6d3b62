import type { Json, JsonObject } from '@harness-runtime/protocol';
import stripJsonComments from 'strip-json-comments';
import { z } from 'zod';

export const CountSchema = z.int().min(0);

/** The tokens of one model call, bounded so that a sum of them stays exact. */
export const CallTokensSchema = CountSchema.max(2 ** 40);

/** For a harness that reports tokens under the protocol's own names. */
export const TokenCountsSchema = z.object({
  inputTokens: CountSchema,
  outputTokens: CountSchema,
  cacheReadTokens: CountSchema.optional(),
  cacheWriteTokens: CountSchema.optional(),
});

export function isObject(value: Json | undefined): value is JsonObject;
export function isObject(value: unknown): value is Record<string, unknown>;
export function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Also takes trailing commas and a byte order mark, as editors' settings have. */
export function parseJsonWithComments(text: string): unknown {
  return JSON.parse(stripJsonComments(text.replace(/^\uFEFF/, ''), { trailingCommas: true }));
}
