import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Execution, isTerminalState } from '@harness-runtime/protocol';
import type { Store } from '../store/store.ts';
import { clip, head } from '../text.ts';
import { inputText } from './input-text.ts';

export const MAX_TRANSCRIPT_LENGTH = 64_000;
const MAX_MESSAGE_LENGTH = 8000;
const MAX_TOOL_LENGTH = 1000;
const MAX_TURN_LENGTH = 24_000;
const PAGE_SIZE = 50;

export interface Transcript {
  text: string;
  turns: number;
  /** False when older turns were left out for length. */
  complete: boolean;
}

/**
 * The earlier turns that a harness does not hold, oldest first. One that has `resumed` holds all up to its last
 * success, and its own later turns that ended in order. `undefined` when it lacks nothing.
 */
export async function missingTurns(
  store: Store,
  tenant: string,
  current: Execution,
  resumed: boolean,
): Promise<Transcript | undefined> {
  const turns: string[] = [];
  let length = 0;
  let complete = true;
  for await (const earlier of earlierTurns(store, tenant, current)) {
    if (resumed && earlier.providerId === current.providerId) {
      if (earlier.state === 'succeeded') break;
      if (earlier.error?.code !== 'INTERRUPTED' && earlier.error?.code !== 'PROVIDER_ERROR') continue;
    }
    const lines = [quoted('user', inputText(earlier.input)), ...(await activityOf(store, tenant, earlier))];
    if (earlier.state !== 'succeeded')
      lines.push(`[This turn did not finish: ${earlier.error?.code ?? earlier.state}.]`);
    const turn = lines.join('\n');
    length += turn.length;
    complete = length <= MAX_TRANSCRIPT_LENGTH;
    if (!complete) break;
    turns.unshift(turn);
  }
  if (turns.length === 0) return undefined;
  const text = [...(complete ? [] : ['[Older turns are left out.]']), ...turns].join('\n\n');
  return { text, turns: turns.length, complete };
}

/** What the agent said and did in one execution, a line for each, keeping the last when there is too much. */
export async function activityOf(
  store: Store,
  tenant: string,
  { id, lastSequence }: Execution,
): Promise<string[]> {
  const lines: string[] = [];
  const toolNames = new Map<string, string>();
  let cursor = 0;
  let cut = false;
  let length = 0;
  const add = (line: string): void => {
    lines.push(line);
    for (length += line.length; length > MAX_TURN_LENGTH; cut = true)
      length -= lines.shift()?.length ?? length;
  };

  while (cursor < lastSequence) {
    // A long log must not hold up every other stream while it is read.
    if (cursor > 0) await nextTurn();
    const events = await store.readEvents(tenant, id, cursor, 1000);
    cursor = events.at(-1)?.sequence ?? lastSequence;
    for (const { type, data } of events) {
      if ('parentCallId' in data && data.parentCallId) continue;
      if (type === 'output.text.done') add(quoted('assistant', data.text));
      if (type === 'action.responded' && data.value) add(quoted('user answered', JSON.stringify(data.value)));
      if (type === 'action.required' && data.kind === 'input') {
        add(quoted('assistant asked', data.payload.questions.map(({ text }) => text).join('\n')));
      }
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

async function* earlierTurns(store: Store, tenant: string, current: Execution): AsyncGenerator<Execution> {
  let cursor: string | undefined;
  do {
    const page = await store.listExecutions(tenant, {
      conversationId: current.conversationId,
      cursor,
      limit: PAGE_SIZE,
    });
    yield* page.executions.filter(({ state, startedAt }) => isTerminalState(state) && startedAt);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** Every line is marked as a quotation, so that a tool's output cannot pose as the user or end the record. */
function quoted(speaker: string, text: string, maxLength = MAX_MESSAGE_LENGTH): string {
  const kept = head(text, maxLength).replace(/\r\n|[\n\r\u2028\u2029]/g, '\n> ');
  const body = kept === '' ? '' : `\n> ${head(kept, maxLength)}`;
  return `[${speaker}]${body}${text.length > maxLength || kept.length > maxLength ? '\n[cut for length]' : ''}`;
}
