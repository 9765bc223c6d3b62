import { type CallTerms, type ReplyUsage, SIGNATURE_PREFIX } from '../../neutral.ts';
import {
  blocksOf,
  blockWriter,
  type CallPart,
  type Ending,
  newId,
  nowInSeconds,
  parsedInput,
  type TextBlock,
  type Writer,
} from '../blocks.ts';
import { isObject } from '../fields.ts';
import type { ServerEvent } from '../served-api.ts';
import { carrierOfCall } from '../signatures.ts';
import { errorOfResponse } from './errors.ts';
import { declarationOf, freeTextOf } from './tools.ts';

interface Item {
  type: string;
  id: string;
  [field: string]: unknown;
}

/** The field of a call that is streamed, and the name of its events. */
const STREAMED_INPUT: Record<string, [string, string]> = {
  function_call: ['arguments', 'function_call_arguments'],
  custom_tool_call: ['input', 'custom_tool_call_input'],
};
const status = 'completed';

function usageOf(usage: ReplyUsage): object {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, reasoningTokens = 0 } = usage;
  return {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: cacheReadTokens, cache_write_tokens: cacheWriteTokens },
    output_tokens: outputTokens,
    output_tokens_details: { reasoning_tokens: reasoningTokens },
    total_tokens: inputTokens + outputTokens,
  };
}

function head({ model }: CallTerms): object {
  const unended = { status: 'in_progress', incomplete_details: null, error: null, output: [], usage: null };
  return { id: newId('resp'), object: 'response', created_at: nowInSeconds(), model, ...unended };
}

function endingOf({ reason, usage }: Ending): { status: string; [field: string]: unknown } {
  if (reason === 'end' || reason === 'calls') return { status, usage: usageOf(usage) };
  const incomplete_details = { reason: reason === 'length' ? 'max_output_tokens' : 'content_filter' };
  return { status: 'incomplete', incomplete_details, usage: usageOf(usage) };
}

function partOf({ type, text }: TextBlock): object {
  return type === 'text' ? { type: 'output_text', text, annotations: [] } : { type: 'summary_text', text };
}

function itemOf(block: TextBlock, id = newId(block.type === 'text' ? 'msg' : 'rs')): Item {
  const parts = block.text ? [partOf(block)] : [];
  if (block.type === 'text') return { type: 'message', id, role: 'assistant', status, content: parts };
  return { type: 'reasoning', id, summary: parts, encrypted_content: block.signature ?? SIGNATURE_PREFIX };
}

function itemsOfCall(call: CallPart, terms: CallTerms): Item[] {
  const signature = carrierOfCall(call.signature);
  const item = { ...callItemOf(call, terms), call_id: call.id, status };
  return signature ? [itemOf({ type: 'reasoning', text: '', signature }), item] : [item];
}

function callItemOf(call: CallPart, terms: CallTerms): Item {
  const { name, namespace, kind } = declarationOf(call, terms);
  if (kind === 'text')
    return { type: 'custom_tool_call', id: newId('ctc'), name, namespace, input: freeTextOf(call) };
  if (kind === 'tool_search')
    return { type: 'tool_search_call', id: newId('tsc'), execution: 'client', arguments: parsedInput(call) };
  const action = kind === 'local_shell' ? parsedInput(call) : undefined;
  // Codex passes over an item that it cannot read, but tells the model of a function that it does not have.
  if (isObject(action) && Array.isArray(action.command))
    return { type: 'local_shell_call', id: newId('lsh'), action: { env: {}, ...action, type: 'exec' } };
  return { type: 'function_call', id: newId('fc'), name, namespace, arguments: call.input };
}

export const responsesWriter: Writer = {
  streamWriter(terms) {
    const response = head(terms);
    const output: Item[] = [];
    let sequence = 0;
    let itemId = '';
    const plain = (type: string, fields: object = {}): ServerEvent => ({
      event: type,
      data: { type, sequence_number: sequence++, ...fields },
    });
    const event = (name: string, fields: object): ServerEvent => plain(`response.${name}`, fields);
    const inItem = (name: string, fields: object): ServerEvent =>
      event(name, { item_id: itemId, output_index: output.length, ...fields });
    const inPart = ({ type }: TextBlock, step: string, fields: object): ServerEvent =>
      type === 'text'
        ? inItem(`content_part.${step}`, { content_index: 0, ...fields })
        : inItem(`reasoning_summary_part.${step}`, { summary_index: 0, ...fields });
    const inText = ({ type }: TextBlock, step: string, fields: object): ServerEvent =>
      type === 'text'
        ? inItem(`output_text.${step}`, { content_index: 0, logprobs: [], ...fields })
        : inItem(`reasoning_summary_text.${step}`, { summary_index: 0, ...fields });
    const added = (item: Item): ServerEvent => {
      itemId = item.id;
      const begun = item.status ? { ...item, status: 'in_progress' } : item;
      return event('output_item.added', { output_index: output.length, item: begun });
    };
    const done = (item: Item): ServerEvent =>
      event('output_item.done', { output_index: output.push(item) - 1, item });
    const wholeItem = (item: Item): ServerEvent[] => {
      const [field, name] = STREAMED_INPUT[item.type] ?? [];
      if (!field) return [added(item), done(item)];
      return [
        added({ ...item, [field]: '' }),
        inItem(`${name}.delta`, { delta: item[field] }),
        inItem(`${name}.done`, { name: item.name, [field]: item[field] }),
        done(item),
      ];
    };
    return blockWriter({
      start: () => [event('created', { response })],
      open: (block) => [added(itemOf(block))],
      delta(delta, block) {
        const isFirst = delta.length === block.text.length;
        const begun = isFirst ? [inPart(block, 'added', { part: partOf({ ...block, text: '' }) })] : [];
        return [...begun, inText(block, 'delta', { delta })];
      },
      close(block) {
        const { text } = block;
        const ended = text
          ? [inText(block, 'done', { text }), inPart(block, 'done', { part: partOf(block) })]
          : [];
        return [...ended, done(itemOf(block, itemId))];
      },
      call: (call) => itemsOfCall(call, terms).flatMap(wholeItem),
      // Codex's wait for the next event does not end at a comment.
      keepAlive: () => [plain('keepalive')],
      finish(given) {
        const ending = endingOf(given);
        return [event(ending.status, { response: { ...response, ...ending, output } })];
      },
      fault(fault) {
        const error = errorOfResponse(fault);
        return [
          plain('error', { error, code: error.code, message: error.message, param: null }),
          event('failed', { response: { ...response, status: 'failed', error, output } }),
        ];
      },
    });
  },

  writeReply(parts, terms) {
    const { blocks, ...ending } = blocksOf(parts);
    const output = blocks.flatMap((block) =>
      block.type === 'call' ? itemsOfCall(block, terms) : [itemOf(block)],
    );
    return { ...head(terms), ...endingOf(ending), output };
  },

  writeCount: (inputTokens) => ({ object: 'response.input_tokens', input_tokens: inputTokens }),
};
