import { createHash } from 'node:crypto';
import type { ModelApi } from './model-api.ts';

export const MAX_TOOL_NAME_LENGTH = 64;
const HASH_LENGTH = 8;
const VALID_NAME = /^[\w-]+$/;
const VALID_GEMINI_NAME = /^[A-Za-z_][\w.:-]*$/;

/** The name itself if the vendor takes it, and otherwise its alias. */
export function toolNameFor(api: ModelApi, name: string): string {
  const valid = api === 'gemini' ? VALID_GEMINI_NAME : VALID_NAME;
  return name.length <= MAX_TOOL_NAME_LENGTH && valid.test(name) ? name : aliasOf(name);
}

/** Every vendor takes it. It depends on the name alone, so it is the same in every request and the prompt cache holds. */
export function aliasOf(name: string): string {
  const hash = createHash('sha256').update(name).digest('hex').slice(0, HASH_LENGTH);
  // The end is kept, since a joined name has the server first and what the tool does last.
  const kept = name.replace(/[^\w-]/g, '_').slice(-(MAX_TOOL_NAME_LENGTH - HASH_LENGTH - 2));
  return `t${hash}_${kept}`;
}
