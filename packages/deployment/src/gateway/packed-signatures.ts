import type { ModelApi } from '@harness-runtime/core';
import { SIGNATURE_PREFIX } from '@harness-runtime/translation/internal';
import { type Body, isBody } from './formats/format.ts';

/** What Google documents for a call that its own model did not make. */
const UNSIGNED_CALL = 'skip_thought_signature_validator';

const isPacked = (value: unknown): boolean => typeof value === 'string' && value.startsWith(SIGNATURE_PREFIX);
const itemsOf = (list: unknown): Body[] => (Array.isArray(list) ? list.filter(isBody) : []);

/** Takes the items out in place, and says whether there were any. */
function remove(list: unknown, isUnwanted: (item: Body) => boolean): boolean {
  const unwanted = (item: unknown): boolean => isBody(item) && isUnwanted(item);
  if (!Array.isArray(list) || !list.some(unwanted)) return false;
  let kept = 0;
  for (const item of list) if (!unwanted(item)) list[kept++] = item;
  list.length = kept;
  return true;
}

/** Takes parts out of each message, and then the messages that this has left empty. */
function removeParts(messages: unknown, field: string, isUnwanted: (part: Body) => boolean): void {
  const emptied = new Set(
    itemsOf(messages).filter((each) => remove(each[field], isUnwanted) && itemsOf(each[field]).length === 0),
  );
  remove(messages, (message) => emptied.has(message));
}

const REMOVERS: Record<ModelApi, (body: Body) => void> = {
  anthropic: ({ messages }) =>
    removeParts(messages, 'content', (block) => block.type === 'thinking' && isPacked(block.signature)),
  openai: ({ input }) =>
    void remove(input, (item) => item.type === 'reasoning' && isPacked(item.encrypted_content)),
  'openai-chat'({ messages }) {
    for (const message of itemsOf(messages)) {
      const details = message.reasoning_details;
      if (remove(details, ({ data }) => isPacked(data)) && itemsOf(details).length === 0)
        delete message.reasoning_details;
      for (const call of itemsOf(message.tool_calls)) {
        const google = isBody(call.extra_content) && call.extra_content.google;
        if (isBody(google) && isPacked(google.thought_signature)) delete call.extra_content;
      }
    }
  },
  gemini({ contents, generateContentRequest: counted }) {
    const history = isBody(counted) ? counted.contents : contents;
    removeParts(history, 'parts', (part) => part.text === '' && isPacked(part.thoughtSignature));
    for (const part of itemsOf(history).flatMap(({ parts }) => itemsOf(parts))) {
      if (isPacked(part.thoughtSignature))
        part.thoughtSignature = part.functionCall ? UNSIGNED_CALL : undefined;
    }
  },
};

/**
 * A history keeps the signatures of translated replies after its conversation has moved to an endpoint of the harness's
 * own API. That vendor would refuse them, so they are taken out, in place, with the reasoning that they sign.
 */
export function removePackedSignatures(body: Body, api: ModelApi): void {
  REMOVERS[api](body);
}
