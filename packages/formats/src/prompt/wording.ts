import type { Action, Input } from '@harness-runtime/protocol';
import { answersOf } from '@harness-runtime/protocol/internal';

export type Transcript = {
  /** Oldest first. */
  turns: string[];
  /** False when older turns were left out for length. */
  complete: boolean;
};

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
  const call = `You had called ${JSON.stringify(payload.name)} with ${JSON.stringify(payload.input)}. That call never ran, whatever your history says of it.`;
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
