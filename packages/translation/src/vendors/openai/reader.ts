import { type Fields, fieldsOf, listOf, textOf } from '../json.ts';
import type { Vendor, VendorReader } from '../vendor.ts';

const ITEMS: unknown[] = ['message', 'reasoning', 'function_call'];
const LAST_EVENTS: unknown[] = ['response.completed', 'response.incomplete'];
const TEXT_DELTA = 'response.output_text.delta';
const REASONING_DELTA = 'response.reasoning_summary_text.delta';
const ITEM_EVENTS: unknown[] = ['response.output_item.added', 'response.output_item.done'];

export const openReader: Vendor['openReader'] = (leaveOut) => {
  /** The ids of the items whose text came in pieces. */
  const streamed = new Set<unknown>();
  /** The types of item that no event has had yet. Some servers have an item only in the whole response, at the end. */
  const unseen = new Set<unknown>(['message', 'function_call']);
  let summaryIndex: unknown;
  const isKnown = ({ type }: Fields): boolean => {
    if (!ITEMS.includes(type)) leaveOut(type);
    return ITEMS.includes(type);
  };
  const unstreamedIn = ({ output }: Fields): Fields[] =>
    listOf(output).flatMap((item, output_index) =>
      unseen.has(item.type) ? ITEM_EVENTS.map((type) => ({ type, output_index, item })) : [],
    );
  const reader: VendorReader = {
    screenEvent(event) {
      const { type, output_index } = event;
      if (LAST_EVENTS.includes(type))
        return [...unstreamedIn(fieldsOf(event.response)).flatMap(reader.screenEvent), event];
      if (type === TEXT_DELTA || type === 'response.refusal.delta') {
        unseen.delete('message');
        streamed.add(output_index).add(event.item_id);
        return [event];
      }
      // An open model's reasoning comes as it is. Both kinds become one summary, which has one signature.
      if (type === REASONING_DELTA || type === 'response.reasoning_text.delta') {
        const isNewPart = streamed.has(event.item_id) && event.summary_index !== summaryIndex;
        streamed.add(output_index).add(event.item_id);
        summaryIndex = event.summary_index;
        const delta = (isNewPart ? '\n\n' : '') + textOf(event.delta);
        return [{ ...event, type: REASONING_DELTA, summary_index: 0, delta }];
      }
      if (!ITEM_EVENTS.includes(type))
        return type === 'response.function_call_arguments.delta' ? [event] : [];
      const item = fieldsOf(event.item);
      if (!isKnown(item)) return [];
      unseen.delete(item.type);
      const screened = { output_index: 0, ...event, item: completed(item) };
      const isStreamed = streamed.has(item.id) || (output_index !== undefined && streamed.has(output_index));
      if (type === 'response.output_item.added' || isStreamed || item.type === 'function_call')
        return [screened];
      const piece = { item_id: item.id, output_index, summary_index: 0, delta: textIn(item) };
      return [{ type: item.type === 'message' ? TEXT_DELTA : REASONING_DELTA, ...piece }, screened];
    },
    screenWhole(body) {
      if (!Array.isArray(body.output)) return body;
      return { ...body, output: listOf(body.output).filter(isKnown).map(completed) };
    },
    isLast: ({ type }) => LAST_EVENTS.includes(type),
    signReasoning(text, { openai }) {
      const data = textOf(openai?.reasoningEncryptedContent);
      return data ? { kind: 'encrypted', text, data } : undefined;
    },
  };
  return reader;
};

function textIn({ summary, content }: Fields): string {
  const summaries = listOf(summary).map(({ text }) => textOf(text));
  return (
    summaries.join('\n\n') ||
    listOf(content)
      .map(({ text, refusal }) => textOf(text ?? refusal))
      .join('')
  );
}

/** Adds what the SDK requires and other servers of this API leave out. */
function completed(item: Fields): Fields {
  if (item.type === 'function_call') return { id: item.call_id, arguments: '', status: 'completed', ...item };
  if (item.type === 'reasoning') return { ...item, summary: [{ type: 'summary_text', text: textIn(item) }] };
  return { ...item, content: listOf(item.content).map((part) => ({ ...part, annotations: [] })) };
}
