import {
  addedText,
  afterTranscript,
  continuedTask,
  followUpText,
  PLAN_ONLY,
  PLANNING_IS_OVER,
  resumedTask,
  type Transcript,
  taskText,
} from '@harness-runtime/formats/internal';
import { type Action, type EventData, type Execution, supports } from '@harness-runtime/protocol';
import type { Attachment } from '../ports/deployment.ts';
import type { Provider, Turn } from '../ports/provider.ts';
import type { Store } from '../ports/store.ts';
import type { AcquiredSession } from '../run/session-pool.ts';
import { finishedTurns, ownRecordOf, transcriptOf } from './transcript.ts';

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
  added: NonNullable<Turn['added']>;
  /** Leaves out the earlier turns, which the model endpoint has refused. */
  withoutTranscript: boolean;
}

const TURN_RESTATED = {
  code: 'CONTEXT_RESTATED',
  message: 'The harness did not hold this turn, so it was told from the log what it had done.',
};

/** The input, with whatever else the harness needs and does not hold. */
export async function buildPrompt(options: PromptOptions): Promise<Prompt> {
  const { store, tenant, execution, provider, acquired, resolved, added } = options;
  const remembers = supports(provider.manifest, 'conversation.continuity');
  if (added.isFollowUp && acquired.warm && remembers) return { text: followUpText(added), notices: [] };
  // A change of the mode or the provider opens a new session, so a warm one needs no look at the last turn.
  if (acquired.warm) return { text: await taskOf(options, undefined), notices: [] };
  // Read once for all uses, since each input may have megabytes.
  const [last, turns] = await peek(finishedTurns(store, tenant, execution.conversationId));
  const task = await taskOf(options, last);
  if (options.withoutTranscript) return { text: task, notices: [] };

  const goesOn = resolved !== undefined || added.isFollowUp;
  const notices = goesOn ? [] : handoverNotices(execution, last, remembers);
  const heldBy = acquired.session.resumed ? execution.providerId : undefined;
  const transcript =
    remembers && (await transcriptOf(store, tenant, execution.conversationId, { heldBy, turns }));
  if (!transcript) return { text: task, notices: goesOn && remembers && !heldBy ? [TURN_RESTATED] : notices };
  const text = afterTranscript(transcript, goesOn ? task : `The user now says:\n\n${task}`);
  return { text, hasTranscript: true, notices: [...notices, restatedNotice(transcript)] };
}

async function peek<Item>(
  items: AsyncGenerator<Item>,
): Promise<[first: Item | undefined, all: AsyncIterable<Item>]> {
  const first = await items.next();
  async function* all(): AsyncGenerator<Item> {
    if (!first.done) yield first.value;
    yield* items;
  }
  return [first.value, all()];
}

/** The input comes first, so that a harness still sees a command of its own at the start. */
async function taskOf(options: PromptOptions, last: Execution | undefined): Promise<string> {
  const { store, tenant, execution, attachments, resolved, added } = options;
  const isPlan = execution.effectiveConfig.mode === 'plan';
  const task = [
    taskText(execution.input, attachments),
    addedText(added.earlier),
    !added.isFollowUp && followUpText(added),
    isPlan ? PLAN_ONLY : last?.effectiveConfig.mode === 'plan' && PLANNING_IS_OVER,
  ]
    .filter(Boolean)
    .join('\n\n');
  if (!resolved && !added.isFollowUp) return task;
  const record = await ownRecordOf(store, tenant, execution);
  return resolved ? resumedTask(task, record, resolved) : continuedTask(task, record, followUpText(added));
}

function handoverNotices(
  execution: Execution,
  last: Execution | undefined,
  remembers: boolean,
): EventData<'notice'>[] {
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
