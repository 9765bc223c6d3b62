import type { CallTerms, ReplyUsage } from '../../neutral.ts';
import {
  blocksOf,
  blockWriter,
  type CallPart,
  newId,
  nowInSeconds,
  type TextBlock,
  type Writer,
} from '../blocks.ts';
import type { ServerEvent } from '../served-api.ts';
import { writeBundle } from '../signatures.ts';
import { chatErrors } from './errors.ts';
import { declarationOf, freeTextOf } from './tools.ts';

const FINISH_REASONS = { end: 'stop', calls: 'tool_calls', length: 'length', refusal: 'content_filter' };

function usageOf(usage: ReplyUsage): object {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens, reasoningTokens = 0 } = usage;
  return {
    prompt_tokens: inputTokens,
    prompt_tokens_details: { cached_tokens: cacheReadTokens, cache_write_tokens: cacheWriteTokens },
    completion_tokens: outputTokens,
    completion_tokens_details: { reasoning_tokens: reasoningTokens },
    total_tokens: inputTokens + outputTokens,
  };
}

function head(object: string, { model }: CallTerms): object {
  return { id: newId('chatcmpl'), object, created: nowInSeconds(), model };
}

/** OpenAI has no field for a signature, so each goes in both of those that harnesses send back. */
class Carriers {
  readonly #details: object[] = [];
  #reasoning: string[] = [];

  addReasoning({ signature }: TextBlock): void {
    if (signature) this.#reasoning.push(signature);
  }

  toolCall(call: CallPart, terms: CallTerms): object {
    const { name, kind } = declarationOf(call, terms);
    const thought_signature = this.#bundle(call);
    return {
      id: call.id,
      ...(kind === 'text'
        ? { type: 'custom', custom: { name, input: freeTextOf(call) } }
        : { type: 'function', function: { name, arguments: call.input } }),
      extra_content: thought_signature && { google: { thought_signature } },
    };
  }

  /** They are sent at once, because OpenAI's client keeps only the last value of a field that it does not know. */
  details(): object[] | undefined {
    this.#bundle();
    return this.#details.length > 0 ? this.#details : undefined;
  }

  #bundle(call?: CallPart): string | undefined {
    const data = writeBundle({ reasoning: this.#reasoning, signature: call?.signature });
    this.#reasoning = [];
    const index = this.#details.length;
    if (data) this.#details.push({ type: 'reasoning.encrypted', id: call?.id ?? newId('rs'), data, index });
    return data;
  }
}

export const chatWriter: Writer = {
  streamWriter(terms) {
    const shared = head('chat.completion.chunk', terms);
    const carriers = new Carriers();
    let calls = 0;
    const chunk = (delta: object, finish_reason: string | null = null): ServerEvent => ({
      data: { ...shared, choices: [{ index: 0, delta, finish_reason }] },
    });
    return blockWriter({
      start: ({ type }) => (type === 'fault' ? [] : [chunk({ role: 'assistant', content: '' })]),
      // OpenAI has no field for reasoning; compatible servers and their clients use this one.
      delta: (text, { type }) => [chunk(type === 'text' ? { content: text } : { reasoning_content: text })],
      close(block) {
        if (block.type === 'reasoning') carriers.addReasoning(block);
        return [];
      },
      call: (call) => [chunk({ tool_calls: [{ index: calls++, ...carriers.toolCall(call, terms) }] })],
      keepAlive: () => [chunk({})],
      finish({ reason, usage }) {
        const reasoning_details = carriers.details();
        return [
          ...(reasoning_details ? [chunk({ reasoning_details })] : []),
          chunk({}, FINISH_REASONS[reason]),
          { data: { ...shared, choices: [], usage: usageOf(usage) } },
          { data: '[DONE]' },
        ];
      },
      fault: (fault) => [{ data: chatErrors.writeFault(fault).body }],
    });
  },

  writeReply(parts, terms) {
    const { blocks, reason, usage } = blocksOf(parts);
    const carriers = new Carriers();
    const texts = { text: '', reasoning: '' };
    const calls: object[] = [];
    for (const block of blocks) {
      if (block.type === 'call') calls.push(carriers.toolCall(block, terms));
      else texts[block.type] += block.text;
      if (block.type === 'reasoning') carriers.addReasoning(block);
    }
    const message = {
      role: 'assistant',
      content: texts.text || null,
      refusal: null,
      reasoning_content: texts.reasoning || undefined,
      reasoning_details: carriers.details(),
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    const choices = [{ index: 0, message, logprobs: null, finish_reason: FINISH_REASONS[reason] }];
    return { ...head('chat.completion', terms), choices, usage: usageOf(usage) };
  },

  /** This API has no route that counts, so this is the usage of a call with no output. */
  writeCount: (inputTokens) => usageOf({ inputTokens, outputTokens: 0 }),
};
