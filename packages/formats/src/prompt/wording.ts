import { stripVTControlCharacters } from 'node:util';
import type { Action, EventData, Input, ToolCall } from '@harness-runtime/protocol';
import { answersOf, toolOutputOf } from '@harness-runtime/protocol/internal';

export type Transcript = {
  /** Oldest first. */
  turns: string[];
  /** False when older turns were left out for length. */
  complete: boolean;
};

export const PLAN_ONLY =
  '[This turn is for planning. Read what you need, and change nothing: you cannot write to the workspace. Your last message is the plan, so make it whole. A later turn carries it out.]';
export const PLANNING_IS_OVER = '[Planning is over. You may now change the workspace.]';
export const UNANSWERED_CALL = 'The application did not answer in time. The call may or may not have run.';

interface Attachment {
  path: string;
  mediaType: string;
}

export function inputText(input: Input): string {
  if (typeof input === 'string') return input;
  return input.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}

export function taskText(input: Input, attachments: readonly Attachment[]): string {
  return [inputText(input), attachmentText(attachments)].filter(Boolean).join('\n\n');
}

/** It never begins with the user's own words, which a harness might take for one of its commands. */
export function addedText(steers: readonly string[]): string {
  return steers.map((text) => `The user added this to the task:\n\n${text}`).join('\n\n');
}

export function failedCheckText(
  command: string,
  { exitCode, output, truncated }: EventData<'check.completed'>,
): string {
  const text = plainText(output).trim();
  return [
    `Your work was checked with this command, which ${exitCode === null ? 'was stopped' : `failed with exit code ${exitCode}`}:`,
    command,
    text ? `${truncated ? 'The end of its' : 'Its'} output:\n\n${text}` : 'It wrote nothing.',
    'Fix the cause, and do not weaken the check. It runs again when you have finished.',
  ].join('\n\n');
}

/** Test runners write colours and other control characters, which mean nothing to a model or in a message. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output).replace(/[^\P{Cc}\t\n\r]/gu, '');
}

/** What has come since the agent last had the task. */
export function followUpText({
  failure,
  texts,
}: {
  failure?: string | undefined;
  texts: readonly string[];
}): string {
  return [failure, addedText(texts)].filter(Boolean).join('\n\n');
}

/** For a harness that has finished the task and does not remember that, when there is more to do. */
export function continuedTask(task: string, activity: string[], added: string): string {
  return [
    `You were given this task:\n\n${task}`,
    `What you have done for it, which you should not do again:\n${activity.join('\n') || '[Nothing.]'}`,
    added,
  ].join('\n\n');
}

export function editedCallText({ name, input }: Pick<ToolCall, 'name' | 'input'>): string {
  return `The user changed this call, and it has not run. Call ${JSON.stringify(name)} again now, once, with exactly this input: ${JSON.stringify(input)}`;
}

/** Goes before the result of a call that ran with another input than the agent gave. */
export function changedInputText(input: ToolCall['input']): string {
  return `[The user changed the input of this call to ${JSON.stringify(input)}.]`;
}

export function afterTranscript(transcript: Transcript, task: string): string {
  return [
    'Some earlier turns of this conversation are missing from your history. Here is a record of them, as context only: do not do any of it again unless you are asked to.',
    ...(transcript.complete ? [] : ['[Older turns are left out.]']),
    ...transcript.turns,
    '[The record ends here.]',
    task,
  ].join('\n\n');
}

/** `resolved` holds the actions whose outcome the last process never heard. */
export function resumedTask(input: string, activity: string[], resolved: readonly Action[]): string {
  return [
    `Your process was stopped ${resolved.length > 0 ? 'while it waited for the user' : 'by a restart of its server'}, and has been started again. This is the same task, not a new one.`,
    'Where your own history differs from the record below, the record is right.',
    `What you had done so far, which you should not do again:\n${activity.join('\n') || '[Nothing.]'}`,
    ...resolved.map(decisionText),
    `Carry on with the task from there. It was:\n\n${input}`,
  ].join('\n\n');
}

function decisionText({ kind, payload, response }: Action): string {
  if (kind === 'input') {
    const answers = response && answersOf(payload.questions, response);
    const lines = payload.questions.map(
      ({ id, text }) => `${JSON.stringify(text)}: ${JSON.stringify(answers?.[id] ?? 'no answer')}`,
    );
    return `You had asked the user. Do not ask again. The answers:\n${lines.join('\n')}`;
  }
  const called = `You had called ${JSON.stringify(payload.name)} with ${JSON.stringify(payload.input)}.`;
  if (kind === 'tool') {
    if (!response) return `${called} ${UNANSWERED_CALL}`;
    const ending = response.error === undefined ? 'returned' : 'failed with';
    return `${called} That call has run, whatever your history says of it: do not make it again. It ${ending}: ${JSON.stringify(toolOutputOf(response))}`;
  }
  const call = `${called} That call never ran, whatever your history says of it.`;
  if (response?.input !== undefined)
    return `${call} ${editedCallText({ ...payload, input: response.input })}`;
  if (response?.approved)
    return `${call} The user has approved it: make exactly the same call again now, once.`;
  if (!response) return `${call} Nobody approved it in time: do not make it again.`;
  const reason = response.reason ? ` (${JSON.stringify(response.reason)})` : '';
  return `${call} The user has denied it${reason}: do not make it again.`;
}

function attachmentText(attachments: readonly Attachment[]): string {
  if (attachments.length === 0) return '';
  const lines = attachments.map(
    ({ path, mediaType }) => `- ${JSON.stringify(path)} (${JSON.stringify(mediaType)})`,
  );
  return ['The user attached these files. The paths are relative to your working directory.', ...lines].join(
    '\n',
  );
}
