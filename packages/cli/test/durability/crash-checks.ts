import { copyFile, mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { foldEvents, isTerminalEvent } from '@harness-runtime/protocol';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect } from 'vitest';
import { checkFold } from '../../../conformance/src/server/check-log.ts';
import { DATABASE_FILE } from '../../src/defaults.ts';
import { dataOf } from './service.ts';

/** Where a dead server left each live execution. It reads a copy, so the next server meets the files untouched. */
export async function inspectWreck({ user, dataDir }) {
  const copy = await mkdtemp(join(user.root, 'wreck-'));
  for (const name of await readdir(dataDir)) {
    if (name.startsWith(DATABASE_FILE)) await copyFile(join(dataDir, name), join(copy, name));
  }
  const path = join(copy, DATABASE_FILE);
  const database = new DatabaseSync(path);
  expect(database.prepare('pragma integrity_check').all()).toEqual([{ integrity_check: 'ok' }]);
  database.close();
  const store = await openSqliteStore({ path });
  const unfinished = await store.listUnfinished();
  await store.close();
  await rm(copy, { recursive: true });
  return unfinished;
}

/** Gives the situation in which each crash found each execution. */
export async function checkConversation(service, { plan, conversation, turns }, cuts) {
  const { client } = service;
  const conversationId = conversation.id;
  expect(await client.createConversation({ idempotencyKey: plan.idempotencyKey })).toEqual(conversation);
  const { executions } = await client.listExecutions({ conversationId });
  expect(executions.map(({ id }) => id).reverse(), 'one execution for each key').toEqual(
    turns.map(({ id }) => id),
  );

  const situations = [];
  let freeSince = '';
  for (const turn of turns) {
    const execution = await service.finish(turn);
    const { events } = execution;
    expect(events, 'the replay of what was seen').toEqual(turn.seen);
    expect(events.filter(isTerminalEvent)).toEqual([events.at(-1)]);
    expect(dataOf(execution, 'run.started').length).toBeLessThanOrEqual(1);
    expect((await client.startExecution({ ...turn.request, conversationId })).id).toBe(turn.id);
    checkAcknowledged(turn, execution);
    checkCalls(turn, execution);

    const found = cuts.filter(({ id }) => id === turn.id).map((cut) => checkRecovery(events, cut));
    checkEnd(turn, execution, found);
    situations.push(...found);

    const starting = events.find(({ type }) => type === 'run.starting');
    if (!starting) continue;
    expect(starting.time >= freeSince, `${turn.id} begins after the turn before it`).toBe(true);
    freeSince = execution.endedAt;
  }
  return situations;
}

function checkAcknowledged(turn, execution) {
  for (const reply of turn.replies) checkFold(reply, execution.events);
  expect(dataOf(execution, 'action.responded')).toEqual(
    turn.answered.map((actionId) => ({ actionId, approved: turn.approves })),
  );
  if (turn.cancelled?.state.startsWith('cancel')) expect(execution.state).toBe('cancelled');
}

function checkCalls(turn, execution) {
  const completed = dataOf(execution, 'tool.completed');
  const started = dataOf(execution, 'tool.started');
  expect(new Set(completed.map(({ callId }) => callId)).size).toBe(completed.length);
  const approvedCalls = dataOf(execution, 'action.required')
    .filter(({ id }) => turn.approves && turn.answered.includes(id))
    .map(({ payload }) => payload.callId);
  const guardedRuns = completed
    .filter(({ status }) => status === 'succeeded')
    .map(({ callId }) => callId)
    .filter((id) => started.find(({ callId }) => callId === id).kind !== 'fetch');
  expect(approvedCalls, 'each guarded call that ran has an approval').toEqual(
    execution.state === 'succeeded' ? guardedRuns : expect.arrayContaining(guardedRuns),
  );
}

function checkRecovery(events, { lastSequence }) {
  const before = events.slice(0, lastSequence);
  const after = events.slice(lastSequence);
  const { state, pendingActions } = foldEvents(before);
  if (['queued', 'starting', 'cancelling'].includes(state)) return state;
  const lastTurn = before.findLast(({ type }) => type === 'run.suspended' || type === 'run.resumed');
  if (lastTurn?.type === 'run.suspended') return 'suspended';
  if (pendingActions.length > 0) return 'asking';

  for (const { type, data } of after) {
    expect(type, 'only closing events follow a crash in mid-turn').toMatch(
      /^(output\.text\.done|tool\.completed|run\.(failed|cancelling|cancelled))$/,
    );
    if (type === 'tool.completed') expect(data.status).toBe('cancelled');
  }
  return 'mid-turn';
}

function checkEnd(turn, execution, situations) {
  if (execution.state === 'cancelled') return expect(turn.cancelled).toBeDefined();
  expect(situations).not.toContain('cancelling');
  if (situations.includes('mid-turn')) return expect(execution.error?.code).toBe('INTERRUPTED');

  expect(execution, `after ${situations}`).toMatchObject({ state: 'succeeded' });
  const { script } = turn.request.config.options;
  expect(dataOf(execution, 'output.text.done').map(({ text }) => text)).toEqual(
    script.filter(({ text }) => text).map(({ text, repeat }) => text.repeat(repeat)),
  );
  expect(dataOf(execution, 'action.required'), 'each call asks once').toHaveLength(
    script.filter(({ approval, tool }) => approval || tool?.kind === 'execute').length,
  );
}
