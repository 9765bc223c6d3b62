import { type Fields, fieldsOf, listOf, textOf } from '../json.ts';
import type { Vendor } from '../vendor.ts';

const BLOCKS: unknown[] = ['text', 'thinking', 'redacted_thinking', 'tool_use'];
const DELTAS: unknown[] = ['text_delta', 'thinking_delta', 'signature_delta', 'input_json_delta'];

export const openReader: Vendor['openReader'] = (leaveOut) => {
  /** The indexes of the blocks that are left out. */
  const skipped = new Set<unknown>();
  const isKnown = ({ type }: Fields): boolean => {
    if (!BLOCKS.includes(type)) leaveOut(type);
    return BLOCKS.includes(type);
  };
  return {
    screenEvent(event) {
      const { type, index } = event;
      if (type === 'message_start') {
        const message = fieldsOf(event.message);
        return [{ type, message: { ...message, usage: withCounts(message.usage) } }];
      }
      if (type === 'message_delta')
        return [{ ...event, usage: { output_tokens: 0, ...fieldsOf(event.usage) } }];
      if (type === 'content_block_start') {
        const block = fieldsOf(event.content_block);
        if (isKnown(block))
          return [
            event,
            ...startingDeltas(block).map((delta) => ({ type: 'content_block_delta', index, delta })),
          ];
        skipped.add(index);
      }
      if (skipped.has(index)) return [];
      if (type === 'content_block_delta') return DELTAS.includes(fieldsOf(event.delta).type) ? [event] : [];
      return type === 'content_block_stop' || type === 'message_stop' || type === 'ping' ? [event] : [];
    },
    screenWhole(body) {
      if (!Array.isArray(body.content)) return body;
      const content = listOf(body.content).filter(isKnown);
      const signed = content.map((block) =>
        block.type === 'thinking' ? { signature: '', ...block } : block,
      );
      return { ...body, content: signed, usage: withCounts(body.usage) };
    },
    isLast: ({ type }) => type === 'message_stop',
    signReasoning(text, { anthropic }) {
      const redacted = textOf(anthropic?.redactedData);
      if (redacted) return { kind: 'redacted', text: '', data: redacted };
      return { kind: 'thinking', text, data: textOf(anthropic?.signature) };
    },
  };
};

/** Other servers of this API leave counts out. */
function withCounts(usage: unknown): Fields {
  return { input_tokens: 0, output_tokens: 0, ...fieldsOf(usage) };
}

/** Other servers may also put content in the start of a block, where the SDK does not look for it. */
function startingDeltas({ text, thinking, signature }: Fields): Fields[] {
  return [
    ...(text ? [{ type: 'text_delta', text }] : []),
    ...(thinking ? [{ type: 'thinking_delta', thinking }] : []),
    ...(signature ? [{ type: 'signature_delta', signature }] : []),
  ];
}
