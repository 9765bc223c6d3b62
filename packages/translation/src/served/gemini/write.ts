import type { CallTerms, ReplyUsage } from '../../neutral.ts';
import {
  blocksOf,
  blockWriter,
  type CallPart,
  type Ending,
  newId,
  parsedInput,
  type TextBlock,
  type Writer,
} from '../blocks.ts';
import type { ServerEvent } from '../served-api.ts';
import { writeBundle } from '../signatures.ts';
import { geminiErrors } from './errors.ts';

const FINISH_REASONS = { end: 'STOP', calls: 'STOP', length: 'MAX_TOKENS', refusal: 'SAFETY' };
/** Gemini CLI shows each part of a thought as a whole summary, so a part is whole paragraphs, and more than a heading. */
const MIN_THOUGHT_LENGTH = 200;

/** This API counts thoughts apart from the rest of the output. */
function usageOf({ inputTokens, outputTokens, cacheReadTokens, reasoningTokens = 0 }: ReplyUsage): object {
  const thoughts = Math.min(reasoningTokens, outputTokens);
  return {
    promptTokenCount: inputTokens,
    cachedContentTokenCount: cacheReadTokens || undefined,
    candidatesTokenCount: outputTokens - thoughts,
    thoughtsTokenCount: thoughts || undefined,
    totalTokenCount: inputTokens + outputTokens,
  };
}

function head({ model }: CallTerms): object {
  return { modelVersion: model, responseId: newId('resp') };
}

function bodyOf(parts: object[], ending?: Ending): object {
  const finishReason = ending && FINISH_REASONS[ending.reason];
  const candidates = [{ index: 0, content: { role: 'model', parts }, finishReason }];
  return { candidates, usageMetadata: ending && usageOf(ending.usage) };
}

/** Gemini CLI keeps no thoughts. So the signature of each goes on the next part that it keeps. */
class Parts {
  #reasoning: string[] = [];
  #isAfterText = false;

  addReasoning({ signature }: TextBlock): void {
    if (signature) this.#reasoning.push(signature);
  }

  /** It joins texts that follow each other, and keeps the signature of the first. */
  text(text: string): object {
    const thoughtSignature = this.#isAfterText ? undefined : this.#bundle();
    this.#isAfterText = true;
    return { text, thoughtSignature };
  }

  call(call: CallPart): object {
    this.#isAfterText = false;
    const functionCall = { id: call.id, name: call.name, args: parsedInput(call) };
    return { functionCall, thoughtSignature: this.#bundle(call.signature) };
  }

  /** Completes the last parts of a reply, of which there must be one. */
  last(parts: object[]): object[] {
    const thoughtSignature = this.#bundle();
    return thoughtSignature || parts.length === 0 ? [...parts, { text: '', thoughtSignature }] : parts;
  }

  #bundle(signature?: string): string | undefined {
    return writeBundle({ reasoning: this.#reasoning.splice(0), signature });
  }
}

export const geminiWriter: Writer = {
  streamWriter(terms) {
    const shared = head(terms);
    const parts = new Parts();
    // Gemini CLI runs the calls that it has seen however the stream ends, so they wait for what follows them.
    const calls: object[] = [];
    let thought = '';
    const chunk = (content: object[], ending?: Ending): ServerEvent[] => [
      { data: { ...bodyOf(content, ending), ...shared } },
    ];
    const sendThought = (length: number): ServerEvent[] => {
      const text = thought.slice(0, length);
      thought = thought.slice(length);
      return text ? chunk([{ text, thought: true }]) : [];
    };
    return blockWriter({
      delta(text, { type }) {
        if (type === 'text') return chunk([...calls.splice(0), parts.text(text)]);
        const paragraphsEnd = text.includes('\n\n') ? thought.length + text.lastIndexOf('\n\n') + 2 : 0;
        thought += text;
        return paragraphsEnd >= MIN_THOUGHT_LENGTH ? sendThought(paragraphsEnd) : [];
      },
      close(block) {
        if (block.type === 'reasoning') parts.addReasoning(block);
        return sendThought(thought.length);
      },
      call(call) {
        calls.push(parts.call(call));
        return [];
      },
      keepAlive: () => chunk([{ text: '' }]),
      finish: (ending) => chunk(parts.last(calls), ending),
      // Gemini CLI takes an error inside an event for an empty chunk, and may then end its turn as if all were well.
      fault: (fault) => [{ data: geminiErrors.writeFault(fault).body, isBare: true }],
    });
  },

  writeReply(replyParts, terms) {
    const { blocks, ...ending } = blocksOf(replyParts);
    const parts = new Parts();
    const content = blocks.flatMap((block) => {
      if (block.type === 'call') return [parts.call(block)];
      if (block.type === 'text') return [parts.text(block.text)];
      parts.addReasoning(block);
      return block.text ? [{ text: block.text, thought: true }] : [];
    });
    return { ...bodyOf(parts.last(content), ending), ...head(terms) };
  },

  writeCount: (inputTokens) => ({ totalTokens: inputTokens }),
};
