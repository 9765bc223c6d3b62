import { ProtocolError } from '@harness-runtime/protocol';
import type { ModelMessage } from 'ai';
import { shorten } from '../shorten.ts';

/** Low for prose and about right for code, so the estimate errs on the safe side. */
const BYTES_PER_TOKEN = 3;
const IMAGE_TOKENS = 1600;
const MAX_REPLY_TOKENS = 16_000;
const MIN_RESULT_LENGTH = 200;
const GAP: ModelMessage = {
  role: 'user',
  content: '[Older messages are left out, to fit your context window.]',
};

export interface Fitted {
  messages: ModelMessage[];
  dropped: number;
  /** An estimate for the whole request. */
  tokens: number;
}

export function estimateTokens(value: unknown): number {
  let images = 0;
  const text = JSON.stringify(value, (_key, part) => {
    if (part?.type !== 'file' || !part.mediaType) return part;
    images++;
    return null;
  });
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN) + images * IMAGE_TOKENS;
}

/**
 * Drops the oldest messages until the rest fit beside `fixedTokens` and a reply. A call goes or stays together with its
 * results. The turn's prompt, which is the last message of the user, and the newest step always stay.
 */
export function fitWindow(messages: readonly ModelMessage[], fixedTokens: number, window: number): Fitted {
  const room = window - Math.min(Math.ceil(window / 4), MAX_REPLY_TOKENS);
  const groups: ModelMessage[][] = [];
  for (const message of messages) {
    if (message.role === 'tool') groups.at(-1)?.push(message);
    else groups.push([message]);
  }
  const prompt = groups.findLast(([first]) => first?.role === 'user');
  let newest = groups.pop() ?? [];
  let tokens = [...groups, newest, GAP].reduce((sum, each) => sum + estimateTokens(each), fixedTokens);

  const kept = groups.filter((group) => {
    if (tokens <= room || group === prompt) return true;
    tokens -= estimateTokens(group);
    return false;
  });
  const whole = newest;
  for (let length = room; tokens > room && length >= MIN_RESULT_LENGTH; length /= 2) {
    tokens -= estimateTokens(newest);
    newest = whole.map((message) => withShortResults(message, length));
    tokens += estimateTokens(newest);
  }
  if (tokens > room) {
    throw new ProtocolError(
      'LIMIT_EXCEEDED',
      `The instructions, tools, prompt and newest step take about ${tokens} tokens, and a contextWindow of ${window} has room for ${room}. Send less, or raise the provider's contextWindow.`,
      { details: { limit: 'contextWindow' } },
    );
  }
  const rest = [...kept.flat(), ...newest];
  const dropped = messages.length - rest.length;
  return { messages: dropped > 0 ? [GAP, ...rest] : rest, dropped, tokens };
}

function withShortResults(message: ModelMessage, maxLength: number): ModelMessage {
  if (message.role !== 'tool') return message;
  const content = message.content.map((part) => {
    if (part.type !== 'tool-result') return part;
    const { output } = part;
    if (output.type !== 'text' && output.type !== 'error-text') return part;
    return { ...part, output: { ...output, value: shorten(output.value, maxLength) } };
  });
  return { ...message, content };
}
