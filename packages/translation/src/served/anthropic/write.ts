import { type CallTerms, type ReplyUsage, SIGNATURE_PREFIX, type StopReason } from '../../neutral.ts';
import {
  blocksOf,
  blockWriter,
  type CallPart,
  NO_USAGE,
  newId,
  parsedInput,
  type TextBlock,
  type Writer,
} from '../blocks.ts';
import type { ServerEvent } from '../served-api.ts';
import { carrierOfCall } from '../signatures.ts';
import { messagesErrors } from './errors.ts';

const STOP_REASONS = { end: 'end_turn', calls: 'tool_use', length: 'max_tokens', refusal: 'refusal' };

/** This API counts cached tokens apart from input tokens. */
function usageOf(usage: ReplyUsage): object {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, reasoningTokens } = usage;
  return {
    input_tokens: Math.max(inputTokens - cacheReadTokens - cacheWriteTokens, 0),
    cache_read_input_tokens: cacheReadTokens,
    cache_creation_input_tokens: cacheWriteTokens,
    output_tokens: outputTokens,
    output_tokens_details: reasoningTokens ? { thinking_tokens: reasoningTokens } : undefined,
  };
}

function endingOf(reason: StopReason): object {
  const details = reason === 'refusal' ? { type: reason, category: null, explanation: null } : null;
  return { stop_reason: STOP_REASONS[reason], stop_sequence: null, stop_details: details };
}

function head({ model }: CallTerms): object {
  return { id: newId('msg'), type: 'message', role: 'assistant', model };
}

function contentOf(block: TextBlock | CallPart): object[] {
  if (block.type === 'call') {
    const signature = carrierOfCall(block.signature);
    const use = { type: 'tool_use', id: block.id, name: block.name, input: parsedInput(block) };
    return signature ? [{ type: 'thinking', thinking: '', signature }, use] : [use];
  }
  if (block.type === 'text') return [{ type: 'text', text: block.text }];
  return [{ type: 'thinking', thinking: block.text, signature: block.signature ?? SIGNATURE_PREFIX }];
}

function event(type: string, fields: object = {}): ServerEvent {
  return { event: type, data: { type, ...fields } };
}

export const messagesWriter: Writer = {
  /**
   * Other vendors give the size of the prompt last, so `message_start` says 0 and `message_delta` has every count.
   * An estimate would do harm: Claude Code keeps a count from the start wherever the last one is 0.
   */
  streamWriter(terms, usageAtStart = NO_USAGE) {
    let index = -1;
    const start = (content_block: object): ServerEvent =>
      event('content_block_start', { index: ++index, content_block });
    const delta = (fields: object): ServerEvent => event('content_block_delta', { index, delta: fields });
    const stop = (): ServerEvent => event('content_block_stop', { index });
    const startThinking = (): ServerEvent => start({ type: 'thinking', thinking: '', signature: '' });
    const sign = (signature: string): ServerEvent => delta({ type: 'signature_delta', signature });
    return blockWriter({
      start() {
        const usage = usageOf({ ...usageAtStart, outputTokens: 0 });
        const message = { ...head(terms), content: [], stop_reason: null, stop_sequence: null, usage };
        return [event('message_start', { message })];
      },
      open: ({ type }) => [type === 'text' ? start({ type, text: '' }) : startThinking()],
      delta: (text, { type }) => [
        delta(type === 'text' ? { type: 'text_delta', text } : { type: 'thinking_delta', thinking: text }),
      ],
      close: ({ type, signature }) =>
        type === 'text' ? [stop()] : [sign(signature ?? SIGNATURE_PREFIX), stop()],
      call({ id, name, input, signature }) {
        const carrier = carrierOfCall(signature);
        return [
          ...(carrier ? [startThinking(), sign(carrier), stop()] : []),
          start({ type: 'tool_use', id, name, input: {} }),
          delta({ type: 'input_json_delta', partial_json: input }),
          stop(),
        ];
      },
      keepAlive: () => [event('ping')],
      finish: ({ reason, usage }) => [
        event('message_delta', { delta: endingOf(reason), usage: usageOf(usage) }),
        event('message_stop'),
      ],
      fault: (fault) => [{ event: 'error', data: messagesErrors.writeFault(fault).body }],
    });
  },

  writeReply(parts, terms) {
    const { blocks, reason, usage } = blocksOf(parts);
    return { ...head(terms), content: blocks.flatMap(contentOf), ...endingOf(reason), usage: usageOf(usage) };
  },

  writeCount: (inputTokens) => ({ input_tokens: inputTokens }),
};
