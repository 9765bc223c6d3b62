import type {
  Action,
  Config,
  EventData,
  EventType,
  Execution,
  ExecutionEvent,
  MockStep,
} from '@harness-runtime/protocol';
import { check, checkEqual, NotApplicable } from '../check.ts';
import type { Api, Call } from './api.ts';
import { checkFold, checkLog } from './check-log.ts';
import { type EventStream, openStream } from './event-stream.ts';
import { listAll } from './pages.ts';

export const QUESTION: MockStep = { input: { title: 'Which colour?' } };
export const APPROVAL: MockStep = { approval: { title: 'Go on?' } };
/** Longer than any case, so that only a cancel or a limit ends it. */
export const LONG_SLEEP: MockStep = { sleepMs: 3_600_000 };
export const FAILURE: MockStep = { fail: { code: 'PROVIDER_ERROR', message: 'As scripted.' } };

export function shell(command: string): MockStep {
  return { tool: { name: 'shell', kind: 'execute', input: { command } } };
}

export interface Task {
  /** A new conversation if absent. */
  conversationId?: string | undefined;
  script?: MockStep[];
  config?: Config;
  [field: string]: unknown;
}

export interface Finished {
  execution: Execution;
  events: ExecutionEvent[];
}

export interface Waiting {
  id: string;
  conversationId: string;
  action: Action;
  stream: EventStream;
}

export async function startRequest(api: Api, task: Task = {}): Promise<{ conversationId: string }> {
  const { conversationId, script, config, ...fields } = task;
  const body = {
    conversationId: conversationId ?? (await api.call('createConversation')).id,
    providerId: 'mock',
    input: 'hello',
    ...((script || config) && { config: { ...(script && { options: { script } }), ...config } }),
    ...fields,
  };
  return body;
}

export async function start(api: Api, task: Task = {}): Promise<Execution> {
  return api.call('startExecution', { body: await startRequest(api, task) });
}

/** For an execution with a check or a setup, whose commands a server may refuse to run for this caller. */
export async function startCommands(api: Api, task: Task): Promise<Execution> {
  const { request, status, body } = await api.send('startExecution', { body: await startRequest(api, task) });
  if (status === 403) throw new NotApplicable('the server runs no commands for this key');
  check(status === 202, `${request} to answer 202`, { status, body });
  return body as Execution;
}

/** Starts an execution and waits for its first action, which holds it still for as long as the case needs. */
export async function startWaiting(api: Api, task: Task = {}): Promise<Waiting> {
  const { id, conversationId } = await start(api, { script: [QUESTION], ...task });
  const stream = await openStream(api, id);
  return { id, conversationId, stream, action: await stream.until('action.required') };
}

export function answer({ executionId, id }: Action, body: object): Call {
  return { id: executionId, actionId: id, body };
}

export function respond(api: Api, action: Action, body: object): Promise<Execution> {
  return api.call('respondToAction', answer(action, body));
}

/** Waits for the end of an execution, and checks its log and its record. */
export async function finish(
  api: Api,
  { id, stream }: { id: string; stream?: EventStream },
): Promise<Finished> {
  const events = await (stream ?? (await openStream(api, id))).toEnd();
  checkLog(events);
  const execution = await api.call('getExecution', { id });
  checkEqual(execution.lastSequence, events.length, 'lastSequence after the terminal event (STA-2, STA-3)');
  checkFold(execution, events);
  return { execution, events };
}

export async function play(api: Api, task: Task = {}): Promise<Finished> {
  return finish(api, await start(api, task));
}

/** Plays a task, and denies each approval that it raises. */
export async function playDenying(api: Api, task: Task): Promise<Finished> {
  const { id } = await start(api, task);
  const stream = await openStream(api, id);
  for (let event = await stream.next(); event; event = await stream.next())
    if (event.type === 'action.required') await respond(api, event.data, { approved: false });
  return finish(api, { id, stream });
}

export function dataOf<Type extends EventType>(events: ExecutionEvent[], type: Type): EventData<Type>[] {
  return events.filter((event) => event.type === type).map(({ data }) => data as EventData<Type>);
}

export function statuses(events: ExecutionEvent[]): string[] {
  return dataOf(events, 'tool.completed').map(({ status }) => status);
}

export function messagesOf(events: ExecutionEvent[]): string[] {
  return dataOf(events, 'output.text.done').map(({ text }) => text);
}

export function idsOf(records: { id: string }[]): string[] {
  return records.map(({ id }) => id);
}

export async function executionIdsIn(api: Api, conversationId: string): Promise<string[]> {
  return idsOf(await listAll(api, 'executions', { query: { conversationId } }));
}
