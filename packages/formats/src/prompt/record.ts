import type { ExecutionEvent } from '@harness-runtime/protocol';
import { clip, head, tail } from '@harness-runtime/util/internal';
import { inputText, plainText } from './wording.ts';

const MAX_QUOTE_LENGTH = 8000;
const MAX_TOOL_LENGTH = 1000;
const MAX_BRIEF_LENGTH = 200;

interface Line {
  text: string;
  /** What stays of it when room is short. */
  brief: string;
}

/** Every line is marked as a quotation, so that a tool's output cannot pose as the user or end the record. */
export function quoted(speaker: string, text: string, maxLength = MAX_QUOTE_LENGTH): string {
  const kept = head(text, maxLength).replace(/\r\n|[\n\r\u2028\u2029]/g, '\n> ');
  const body = kept === '' ? '' : `\n> ${head(kept, maxLength)}`;
  return `[${speaker}]${body}${text.length > maxLength || kept.length > maxLength ? '\n[cut for length]' : ''}`;
}

/**
 * What an agent said and did in one execution, a line for each. Past `maxLength` the oldest lines are shortened, and
 * only then left out, so that the agent knows of as many finished calls as can be. A record that `isOwn` is for an agent
 * that goes on with the execution: it has the calls of subagents, and leaves the added input to the task.
 */
export async function recordOf(
  pages: AsyncIterable<readonly ExecutionEvent[]>,
  { maxLength, isOwn = false }: { maxLength: number; isOwn?: boolean },
): Promise<string[]> {
  const toolNames = new Map<string, string>();
  const steers = new Map<string, string>();
  const shortened: string[] = [];
  const whole: Line[] = [];
  const length = { shortened: 0, whole: 0 };
  let isCut = false;

  /** The newest lines, which say where the agent stands, keep a third of the room. */
  function makeRoom(): void {
    const oldest =
      (length.whole > maxLength / 3 && whole.length > 1) || !shortened[0] ? whole.shift() : undefined;
    if (oldest) {
      length.whole -= oldest.text.length;
      length.shortened += oldest.brief.length;
      shortened.push(oldest.brief);
    } else {
      length.shortened -= shortened.shift()?.length ?? 0;
      isCut = true;
    }
  }

  for await (const events of pages) {
    for (const event of events) {
      const isOfSubagent = 'parentCallId' in event.data && event.data.parentCallId;
      if (isOfSubagent && !(isOwn && event.type.startsWith('tool.'))) continue;
      if (isOwn && event.type.startsWith('input.')) continue;
      const said = sayingOf(event, toolNames, steers);
      if (!said) continue;
      const [speaker, text, most] = said;
      const line = quoted(speaker, text, most);
      whole.push({ text: line, brief: quoted(speaker, text, MAX_BRIEF_LENGTH) });
      length.whole += line.length;
      while (length.whole + length.shortened > maxLength) makeRoom();
    }
  }
  return [
    ...(isCut ? ['[Earlier steps are left out.]'] : []),
    ...shortened,
    ...whole.map(({ text }) => text),
  ];
}

function sayingOf(
  { type, data }: ExecutionEvent,
  toolNames: Map<string, string>,
  steers: Map<string, string>,
): [speaker: string, text: string, maxLength?: number] | undefined {
  if (type === 'output.text.done') return ['assistant', data.text];
  if (type === 'action.responded' && data.value) return ['user answered', JSON.stringify(data.value)];
  if (type === 'action.responded' && data.input !== undefined)
    return ['user changed the input of a call to', JSON.stringify(data.input), MAX_TOOL_LENGTH];
  if (type === 'input.received') steers.set(data.inputId, inputText(data.input));
  if (type === 'input.delivered') return ['user added', steers.get(data.inputId) ?? ''];
  if (type === 'action.required' && data.kind === 'input')
    return ['assistant asked', data.payload.questions.map(({ text }) => text).join('\n')];
  if (type === 'check.completed')
    return data.passed
      ? ['check', 'It passed.']
      : ['check failed', tail(plainText(data.output), MAX_TOOL_LENGTH)];
  if (type === 'notice' && data.code === 'FILES_ATTACHED') return ['attachments', data.message];
  if (type === 'artifact.created') return ['file left in the workspace', data.name, MAX_TOOL_LENGTH];
  if (type === 'tool.started') {
    const name = clip(data.name, 100).replace(/\s/g, ' ');
    toolNames.set(data.callId, name);
    return [`call to ${name}`, JSON.stringify(data.input), MAX_TOOL_LENGTH];
  }
  if (type !== 'tool.completed') return undefined;
  const outcome = data.status === 'cancelled' ? 'did not report, and may or may not have run' : data.status;
  return [`${toolNames.get(data.callId) ?? 'tool'} ${outcome}`, data.output, MAX_TOOL_LENGTH];
}
