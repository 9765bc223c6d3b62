import type { Writing } from '../vendor.ts';

/** The first that matches holds. Anthropic's provider knows its own models. */
const KNOWN_LIMITS: [RegExp, number][] = [
  [/^gpt-(4o|[\d.]+-chat)/, 16_384],
  [/^gpt-4\.1/, 32_768],
  [/^gpt-[34]/, 4096],
  [/^o\d/, 100_000],
  [/^gpt-\d/, 128_000],
  [/^gemini-(1|2\.0)/, 8192],
  [/^gemini-/, 65_536],
];
/** Nearly every model can write this much. */
const COMMON_LIMIT = 8192;

/**
 * A harness asks for the most that its own vendor's model can write, and an endpoint refuses a limit above its model's.
 * Where that is unknown, a high limit is left to the endpoint.
 */
export function outputLimitOf({ call, target }: Writing): number | undefined {
  const asked = call.maxOutputTokens;
  if (asked === undefined) return undefined;
  const most = target.maxOutputTokens ?? KNOWN_LIMITS.find(([name]) => name.test(call.model))?.[1];
  if (most !== undefined) return Math.min(asked, most);
  return asked <= COMMON_LIMIT ? asked : undefined;
}
