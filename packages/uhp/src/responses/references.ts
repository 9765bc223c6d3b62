import { MAX_BODY_BYTES } from '@harness-runtime/core/internal';
import { UhpError } from '../errors.ts';
import { responseIdOfMessage } from './output-builder.ts';
import { findResponse, type Scope } from './reader.ts';
import type { InputItem } from './request-schemas.ts';

/** Each costs the reading of a log. */
const MAX_RESPONSES = 1000;

/**
 * The texts that the references of an input stand for, by the index of the item. The AI SDK sends the assistant's
 * earlier messages by id alone. They count towards the limit of a body, and each response is read once.
 */
export async function readReferences(scope: Scope, items: InputItem[]): Promise<Map<number, string[]>> {
  const byResponse = referencesIn(items);
  if (byResponse.size > MAX_RESPONSES) {
    const message = `An input may refer to ${MAX_RESPONSES} responses. Use previous_response_id, or send fewer.`;
    throw new UhpError('invalid_input', message, { param: 'input' });
  }
  const texts = new Map<number, string[]>();
  let bytes = byResponse.size > 0 ? Buffer.byteLength(JSON.stringify(items)) : 0;
  for (const [responseId, references] of byResponse) {
    const { segment } = await findResponse(scope, responseId, `input.${references[0]?.index}.id`);
    const output = new Map(segment.response().output.map((item) => [item.id, item]));
    for (const { id, index } of references) {
      const item = output.get(id);
      const param = `input.${index}`;
      if (item?.type !== 'message')
        throw new UhpError('invalid_input', `The response ${responseId} has no such message.`, { param });
      for (const { text } of item.content) bytes += Buffer.byteLength(text);
      if (bytes > MAX_BODY_BYTES) throw tooLarge(param);
      texts.set(
        index,
        item.content.map(({ text }) => text),
      );
    }
  }
  return texts;
}

function referencesIn(items: InputItem[]): Map<string, { id: string; index: number }[]> {
  const byResponse = new Map<string, { id: string; index: number }[]>();
  for (const [index, item] of items.entries()) {
    if (item.type !== 'item_reference') continue;
    const responseId = responseIdOfMessage(item.id);
    if (!responseId) continue;
    const references = byResponse.get(responseId) ?? [];
    references.push({ id: item.id, index });
    byResponse.set(responseId, references);
  }
  return byResponse;
}

function tooLarge(param: string): UhpError {
  const message = `With the messages that it refers to, an input may have ${MAX_BODY_BYTES} bytes. Use previous_response_id, or send fewer.`;
  return new UhpError('file_too_large', message, { param, detail: { max_bytes: MAX_BODY_BYTES } });
}
