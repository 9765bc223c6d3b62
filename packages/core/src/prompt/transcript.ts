import { type Execution, isTerminalState } from '@harness-runtime/protocol';
import { clip, head } from '@harness-runtime/util/internal';
import { pagesOf } from '../log/records.ts';
import { CORE_COLLECTIONS, documentsOf } from '../ports/collections.ts';
import type { Store } from '../ports/store.ts';
import { inputText } from './input-text.ts';

const MAX_TRANSCRIPT_LENGTH = 64_000;
const MAX_QUOTE_LENGTH = 8000;
const MAX_TOOL_LENGTH = 1000;
const MAX_TURN_LENGTH = 24_000;
/** Leaves room for later turns. */
const MAX_IMPORT_LENGTH = 48_000;
const PAGE_SIZE = 50;

export type Transcript = {
  /** Oldest first. */
  turns: string[];
  /** False when older turns were left out for length. */
  complete: boolean;
};

interface TranscriptOptions {
  /** The last execution to take; `null` takes none of the conversation's own. */
  upTo?: string | null;
  /** A provider that has resumed. It holds all up to its last success, and its own later turns that ended in order. */
  heldBy?: string | undefined;
}

/** The finished turns of a conversation, after those that it inherited as a fork. `undefined` when there are none. */
export async function transcriptOf(
  store: Store,
  tenant: string,
  conversationId: string,
  options: TranscriptOptions,
): Promise<Transcript | undefined> {
  const transcript: Transcript = { turns: [], complete: true };
  let length = 0;
  for await (const turn of turnTexts(store, tenant, conversationId, options)) {
    length += turn?.length ?? Number.POSITIVE_INFINITY;
    transcript.complete = length <= MAX_TRANSCRIPT_LENGTH;
    if (!turn || !transcript.complete) break;
    transcript.turns.unshift(turn);
  }
  return transcript.turns.length > 0 ? transcript : undefined;
}

/** Gives a new conversation a past, as a fork has. False, with nothing saved, if it would have to be cut for length. */
export async function importHistory(
  store: Store,
  tenant: string,
  conversationId: string,
  messages: readonly { role: 'user' | 'assistant'; text: string }[],
): Promise<boolean> {
  const turn = messages.map(({ role, text }) => quoted(role, text, MAX_TRANSCRIPT_LENGTH)).join('\n');
  if (turn.length > MAX_IMPORT_LENGTH) return false;
  const histories = documentsOf(store, CORE_COLLECTIONS.history, tenant);
  await histories.save(conversationId, { turns: [turn], complete: true }, { conversationId });
  return true;
}

/** Newest first. It ends with `undefined` where there were older turns that are no longer to be had. */
async function* turnTexts(
  store: Store,
  tenant: string,
  conversationId: string,
  { upTo, heldBy }: TranscriptOptions,
): AsyncGenerator<string | undefined> {
  for await (const earlier of upTo === null ? [] : finishedTurns(store, tenant, conversationId, upTo)) {
    if (earlier.providerId === heldBy) {
      if (earlier.state === 'succeeded') return;
      if (earlier.error?.code !== 'INTERRUPTED' && earlier.error?.code !== 'PROVIDER_ERROR') continue;
    }
    // What a model declined once would get the transcript declined too.
    const lines =
      earlier.error?.code === 'MODEL_REFUSED'
        ? ['[The model declined a turn here, which is left out.]']
        : [quoted('user', inputText(earlier.input)), ...(await activityOf(store, tenant, earlier))];
    if (earlier.state !== 'succeeded')
      lines.push(`[This turn did not finish: ${earlier.error?.code ?? earlier.state}.]`);
    yield lines.join('\n');
  }
  const inherited = await documentsOf(store, CORE_COLLECTIONS.history, tenant).get(conversationId);
  yield* inherited?.turns.toReversed() ?? [];
  if (inherited?.complete === false) yield undefined;
}

/**
 * What the agent said and did in one execution, a line for each, keeping the last when there is too much. `isOwn` is for
 * an agent that goes on with that execution, and so must also know the calls of its subagents.
 */
export async function activityOf(
  store: Store,
  tenant: string,
  execution: Execution,
  { isOwn = false } = {},
): Promise<string[]> {
  const lines: string[] = [];
  const toolNames = new Map<string, string>();
  let cut = false;
  let length = 0;
  const add = (line: string): void => {
    lines.push(line);
    for (length += line.length; length > (isOwn ? MAX_TRANSCRIPT_LENGTH : MAX_TURN_LENGTH); cut = true)
      length -= lines.shift()?.length ?? length;
  };

  for await (const events of pagesOf(store, tenant, execution)) {
    for (const { type, data } of events) {
      if ('parentCallId' in data && data.parentCallId && !(isOwn && type.startsWith('tool.'))) continue;
      if (type === 'output.text.done') add(quoted('assistant', data.text));
      if (type === 'action.responded' && data.value) add(quoted('user answered', JSON.stringify(data.value)));
      if (type === 'action.required' && data.kind === 'input') {
        add(quoted('assistant asked', data.payload.questions.map(({ text }) => text).join('\n')));
      }
      if (type === 'notice' && data.code === 'FILES_ATTACHED') add(quoted('attachments', data.message));
      if (type === 'artifact.created') add(quoted('file left in the workspace', data.name, MAX_TOOL_LENGTH));
      if (type === 'tool.started') {
        const name = clip(data.name, 100).replace(/\s/g, ' ');
        toolNames.set(data.callId, name);
        add(quoted(`call to ${name}`, JSON.stringify(data.input), MAX_TOOL_LENGTH));
      }
      if (type === 'tool.completed') {
        const outcome =
          data.status === 'cancelled' ? 'did not report, and may or may not have run' : data.status;
        add(quoted(`${toolNames.get(data.callId) ?? 'tool'} ${outcome}`, data.output, MAX_TOOL_LENGTH));
      }
    }
  }
  return cut ? ['[Earlier steps are left out.]', ...lines] : lines;
}

/** The executions that reached a harness and have ended, newest first, from `upTo` if that is given. */
export async function* finishedTurns(
  store: Store,
  tenant: string,
  conversationId: string,
  upTo?: string,
): AsyncGenerator<Execution> {
  let reached = upTo === undefined;
  let cursor: string | undefined;
  do {
    const page = await store.listExecutions(tenant, { conversationId, cursor, limit: PAGE_SIZE });
    for (const execution of page.executions) {
      reached ||= execution.id === upTo;
      if (reached && isTerminalState(execution.state) && execution.startedAt) yield execution;
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** Every line is marked as a quotation, so that a tool's output cannot pose as the user or end the record. */
function quoted(speaker: string, text: string, maxLength = MAX_QUOTE_LENGTH): string {
  const kept = head(text, maxLength).replace(/\r\n|[\n\r\u2028\u2029]/g, '\n> ');
  const body = kept === '' ? '' : `\n> ${head(kept, maxLength)}`;
  return `[${speaker}]${body}${text.length > maxLength || kept.length > maxLength ? '\n[cut for length]' : ''}`;
}
