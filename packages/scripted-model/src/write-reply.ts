import { randomUUID } from 'node:crypto';
import {
  type CallTerms,
  type ReplyPart,
  SERVED,
  type Tool,
} from '@harness-runtime/translation/internal/served';
import { inPieces } from './in-pieces.ts';
import {
  type ApiName,
  type Block,
  type Frame,
  type ModelCall,
  SCRIPTED_USAGE,
  type Stop,
  type TextBlock,
  type ToolCall,
} from './model-call.ts';
import { markedAsReasoned, sign } from './strict/signatures.ts';
import type { Thinking } from './strict/vendor.ts';

interface Answer {
  blocks: Block[];
  stop?: Stop | undefined;
  /** Only a strict model heeds this, and makes signatures that it can check. */
  thinking?: Thinking | undefined;
}

interface Written {
  terms: CallTerms;
  parts: { part: ReplyPart; wordOf?: TextBlock | undefined }[];
}

const SIGNATURE = 'scripted';

export function wholeReply(api: ApiName, call: ModelCall, answer: Answer): object {
  const { terms, parts } = partsOf(api, call, answer);
  return SERVED[api].writeReply(
    parts.map(({ part }) => part),
    terms,
  );
}

export function replyFrames(api: ApiName, call: ModelCall, answer: Answer): Frame[] {
  const { terms, parts } = partsOf(api, call, answer);
  const write = SERVED[api].streamWriter(terms, SCRIPTED_USAGE);
  // A word is in the last of its events. Those before it open its block.
  const frames = parts.flatMap(({ part, wordOf }) =>
    write(part).map((event, index, { length }) => (index === length - 1 ? { ...event, wordOf } : event)),
  );
  return inPieces(api, frames);
}

/** A script may call a tool that was not offered, so the terms declare each call as the script makes it. */
function partsOf(api: ApiName, { model, stream }: ModelCall, answer: Answer): Written {
  const { stop, thinking } = answer;
  const blocks = thinking ? asAsked(answer.blocks, thinking) : answer.blocks;
  const firstCall = blocks.find(({ type }) => type === 'call');
  const isReasoned = thinking && blocks[0]?.type === 'reasoning';
  const tools: Tool[] = [];
  const parts = blocks.flatMap((block): Written['parts'] => {
    if (block.type === 'call') {
      const { name, namespace } = block;
      const isText = isFreeText(api, block);
      const isDeclared = api === 'openai' || isText;
      const key = isDeclared ? `${name}#${tools.length}` : name;
      const declared = { name, namespace, kind: isText ? 'text' : 'function' };
      if (isDeclared) tools.push({ type: 'function', name: key, inputSchema: {}, declared });
      const given = isText ? { input: block.input } : block.input;
      const input = typeof given === 'string' ? given : JSON.stringify(given);
      const id = `${api === 'anthropic' ? 'toolu' : 'call'}_${randomUUID().replaceAll('-', '')}`;
      const signature = thinking && api === 'gemini' && block === firstCall ? sign(api) : undefined;
      return [
        {
          part: {
            type: 'call',
            id: isReasoned ? markedAsReasoned(api, id) : id,
            name: key,
            input,
            signature,
          },
        },
      ];
    }
    const words = block.text.split(/(?<=\s)(?=\S)/);
    if (block.type === 'text')
      return words.map((text, index) => ({
        part: { type: 'text', text, startsBlock: index === 0 },
        wordOf: block,
      }));
    const signature = thinking ? sign(api, block.text) : SIGNATURE;
    return [
      ...words.map((text) => ({ part: { type: 'reasoning', text } as const, wordOf: block })),
      // Gemini sends a thought when it is whole.
      { part: { type: 'reasoning-end', signature }, wordOf: api === 'gemini' ? block : undefined },
    ];
  });
  const reason = stop === 'cut' ? 'length' : (stop ?? 'end');
  parts.push({ part: { type: 'finish', reason, usage: SCRIPTED_USAGE } });
  return { terms: { model, isStreamed: stream, tools }, parts };
}

function asAsked(blocks: Block[], { isShown, isAlways, isOff }: Thinking): Block[] {
  if (isOff) return blocks.filter(({ type }) => type !== 'reasoning');
  const hidden: Block = { type: 'reasoning', text: '' };
  const isOwed = isAlways && blocks[0]?.type !== 'reasoning' && blocks.some(({ type }) => type === 'call');
  const shown = blocks.map((block) => (block.type === 'reasoning' && !isShown ? hidden : block));
  return isOwed ? [hidden, ...shown] : shown;
}

/** In Chat Completions no harness has another tool that takes free text. Elsewhere, text stands for malformed arguments. */
function isFreeText(api: ApiName, { name, input }: ToolCall): boolean {
  return typeof input === 'string' && (api === 'openai' || (api === 'openai-chat' && name === 'apply_patch'));
}
