import type {
  LanguageModelV4Message,
  LanguageModelV4Prompt,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultPart,
} from '@ai-sdk/provider';
import { cacheMarkOf, type Markable } from './cache-mark.ts';
import { textParts, type UserPart } from './content.ts';

export type AssistantPart = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'][number];

/** One reply of the model, and all that it was told after it. The first round has no reply. */
export interface Round {
  reply: AssistantPart[];
  /** A result that answers no call is among these. */
  told: (UserPart | LanguageModelV4ToolResultPart)[];
}

export interface Rounds {
  system: LanguageModelV4TextPart[];
  rounds: Round[];
  results: Map<LanguageModelV4ToolCallPart, LanguageModelV4ToolResultPart>;
}

/** Sorts a prompt into strict turns, and pairs each result with its call wherever the harness put it. */
export function roundsOf(prompt: LanguageModelV4Prompt): Rounds {
  let round: Round = { reply: [], told: [] };
  const sorted: Rounds = { system: [], rounds: [round], results: new Map() };
  /** Ids may repeat, within a reply and between replies. A result answers the latest reply that has its id. */
  const open = new Map<string, { round: Round; calls: LanguageModelV4ToolCallPart[] }>();
  let isAnswered = true;
  let hasBegun = false;
  for (const message of prompt) {
    hasBegun ||= message.role !== 'system';
    if (message.role === 'system') {
      // Most vendors and chat templates take system text only at the start, where a change would also void the cache.
      if (!hasBegun) sorted.system.push(...textParts(message.content, message));
      else if (message.content.trim())
        round.told.push(...textParts(`<system-reminder>\n${message.content}\n</system-reminder>`, message));
    } else if (message.role === 'user') round.told.push(...withMark(message.content, message));
    else if (message.role === 'tool') {
      for (const part of withMark(message.content, message)) {
        if (part.type !== 'tool-result') continue;
        const call = open.get(part.toolCallId)?.calls.shift();
        if (call) sorted.results.set(call, part);
        else round.told.push(part);
        isAnswered = true;
      }
    } else {
      if (isAnswered || round.told.length > 0) {
        round = { reply: [], told: [] };
        sorted.rounds.push(round);
      }
      isAnswered = false;
      for (const part of withMark(message.content, message)) {
        round.reply.push(part);
        if (part.type !== 'tool-call') continue;
        const same = open.get(part.toolCallId);
        if (same?.round === round) same.calls.push(part);
        else open.set(part.toolCallId, { round, calls: [part] });
      }
    }
  }
  return sorted;
}

/** Messages are merged, so the cache mark of one moves to its last part. */
function withMark<Part extends Markable>(parts: Part[], message: Markable): Part[] {
  const [mark, last] = [cacheMarkOf(message), parts.at(-1)];
  if (!mark || !last) return parts;
  return parts.with(-1, { ...last, providerOptions: { ...last.providerOptions, ...mark } });
}
