import { createHash, randomBytes } from 'node:crypto';
import type { ModelApi } from '@harness-runtime/formats/internal';
import { KIMI, MISTRAL } from './model-families.ts';

/** Anthropic limits the characters, and Chat Completions the length. */
const TAKEN_BY_ALL = /^[\w-]{1,40}$/;
/** A shorter id, such as `call_0`, may come again in the next reply, and harnesses take it for the same call. */
const MIN_UNIQUE_LENGTH = 16;
const MADE_UNIQUE = /^hrt[0-9a-f]{16}_(?=.)/;

/** An id that is unique in a conversation, and that any vendor takes if the conversation moves there. */
export function idForHarness(id: string, taken: ReadonlySet<string>): string {
  const isValid = TAKEN_BY_ALL.test(id);
  if (isValid && id.length >= MIN_UNIQUE_LENGTH && !taken.has(id)) return id;
  return `hrt${randomBytes(8).toString('hex')}_${isValid && id.length < MIN_UNIQUE_LENGTH ? id : ''}`;
}

/** Gives each call of one prompt, in turn, its id for the vendor. No id depends on a later call, so the cache holds. */
export function idsForVendor(api: ModelApi, model: string): (id: string, toolName: string) => string {
  const taken = new Set<string>();
  const isChat = api === 'openai-chat';
  // Kimi's models see the ids, and stop calling tools properly after ids of another form.
  const isKimi = isChat && KIMI.test(model);
  // Mistral's API and its models' chat templates take only nine letters and digits.
  const [valid, length] = isChat && MISTRAL.test(model) ? [/^[A-Za-z0-9]{9}$/, 9] : [TAKEN_BY_ALL, 24];
  return (given, toolName) => {
    let id = isKimi ? `functions.${toolName}:${taken.size}` : given.replace(MADE_UNIQUE, '');
    while (!isKimi && (!valid.test(id) || taken.has(id)))
      id = createHash('sha256').update(`${taken.size} ${id}`).digest('hex').slice(0, length);
    taken.add(id);
    return id;
  };
}
