import { type Action, type EventData, type Execution, supports } from '@harness-runtime/protocol';
import { answersOf } from '@harness-runtime/protocol/internal';
import type { Attachment } from '../ports/deployment.ts';
import type { Provider } from '../ports/provider.ts';
import type { Store } from '../ports/store.ts';
import type { AcquiredSession } from '../run/session-pool.ts';
import { inputText } from './input-text.ts';
import { activityOf, finishedTurns, type Transcript, transcriptOf } from './transcript.ts';

interface Prompt {
  text: string;
  hasTranscript?: true;
  /** Tell the application that the harness changed, or that its own history was not enough. */
  notices: EventData<'notice'>[];
}

interface PromptOptions {
  store: Store;
  tenant: string;
  execution: Execution;
  provider: Provider;
  acquired: AcquiredSession;
  attachments: readonly Attachment[];
  /** For a suspended execution that is taken up again: the actions that were resolved meanwhile. */
  resolved: readonly Action[] | undefined;
  /** Leaves out the earlier turns, which the model endpoint has refused. */
  withoutTranscript: boolean;
}

const TURN_RESTATED = {
  code: 'CONTEXT_RESTATED',
  message: 'The harness did not hold this turn, so it was told from the log what it had done.',
};

/** The input, with whatever else the harness needs and does not hold. */
export async function buildPrompt(options: PromptOptions): Promise<Prompt> {
  const { store, tenant, execution, provider, acquired, attachments, resolved } = options;
  const input = [inputText(execution.input), attachmentText(attachments)].filter(Boolean).join('\n\n');
  const activity = resolved && (await activityOf(store, tenant, execution, { isOwn: true }));
  const task = resolved && activity ? resumedTask(input, activity, resolved) : input;
  if (acquired.warm || options.withoutTranscript) return { text: task, notices: [] };

  const remembers = supports(provider.manifest, 'conversation.continuity');
  const notices = resolved ? [] : await handoverNotices(options, remembers);
  const heldBy = acquired.session.resumed ? execution.providerId : undefined;
  const transcript = remembers && (await transcriptOf(store, tenant, execution.conversationId, { heldBy }));
  if (!transcript)
    return { text: task, notices: resolved && remembers && !heldBy ? [TURN_RESTATED] : notices };
  const text = [
    'Some earlier turns of this conversation are missing from your history. Here is a record of them, as context only: do not do any of it again unless you are asked to.',
    ...(transcript.complete ? [] : ['[Older turns are left out.]']),
    ...transcript.turns,
    '[The record ends here.]',
    resolved ? task : `The user now says:\n\n${task}`,
  ].join('\n\n');
  return { text, hasTranscript: true, notices: [...notices, restatedNotice(transcript)] };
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

async function handoverNotices(
  { store, tenant, execution }: PromptOptions,
  remembers: boolean,
): Promise<EventData<'notice'>[]> {
  const { value: last } = await finishedTurns(store, tenant, execution.conversationId).next();
  if (!last || last.providerId === execution.providerId) return [];
  // For one that remembers, CONTEXT_RESTATED follows and tells of the transcript.
  const history = remembers ? '' : ' and no history, which it cannot take';
  return [
    {
      code: 'HANDOVER',
      message: `${execution.providerId} takes over from ${last.providerId}, with the same workspace${history}.`,
    },
  ];
}

function restatedNotice({ turns, complete }: Transcript): EventData<'notice'> {
  const count = turns.length === 1 ? 'one earlier turn' : `${turns.length} earlier turns`;
  const rest = complete ? '' : ' Older turns were left out for length.';
  return {
    code: 'CONTEXT_RESTATED',
    message: `The harness did not hold ${count} of this conversation, so it was given a transcript from the log.${rest}`,
  };
}

function resumedTask(input: string, activity: string[], resolved: readonly Action[]): string {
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
