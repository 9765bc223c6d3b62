import { copyFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { createRuntime } from '@harness-runtime/core';
import { usageAmounts } from '@harness-runtime/core/internal';
import { mock } from '@harness-runtime/provider-mock';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../src/index.ts';
import { newPath, UNDO_SEARCH } from './support.ts';

/** The marks such as `<mark 7>` that are anywhere in the database's file or its log. */
function marksIn(path) {
  const files = [path, `${path}-wal`].filter(existsSync).map((file) => readFileSync(file, 'latin1'));
  return [...new Set(files.join().match(/<mark \w+>/g))].sort();
}

function inspect(path, sql) {
  const database = new DatabaseSync(path, { readOnly: true });
  const [value] = Object.values(database.prepare(sql).get());
  database.close();
  return value;
}

async function open(path) {
  const store = await openSqliteStore({ path });
  const runtime = createRuntime({ providers: [mock()], store });
  onTestFinished(() => runtime.close());
  async function converse(name) {
    const mark = `<mark ${name}>`;
    const { id: conversationId } = await runtime.createConversation({ metadata: { title: mark } });
    const { id: executionId } = await runtime.startExecution({
      conversationId,
      providerId: 'mock',
      input: mark,
    });
    await Array.fromAsync(runtime.streamEvents(executionId));
    return { conversationId, executionId, mark };
  }
  return { store, runtime, converse };
}

/**
 * Writes 24 MB as a server does, with many logs growing at once, which is when SQLite moves rows between pages. Every
 * row of a conversation holds its mark.
 */
async function fill(store, seed) {
  let state = seed;
  const random = (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
  const ids = Array.from({ length: 150 }, (_, at) => `${seed}_${at}`);
  const textOf = (id, most) => `<mark ${id}>`.repeat(1 + random(most));
  for (const id of ids) {
    const createdAt = new Date().toISOString();
    void store.createConversation('t', { id, metadata: { title: textOf(id, 9) }, createdAt });
    const submission = { conversationId: id, providerId: 'mock', input: textOf(id, 40), effectiveConfig: {} };
    void store.createExecution('t', id, { ...submission, requiredCapabilities: [], metadata: {} });
    void store.append('t', id, [
      { type: 'run.starting', data: {} },
      { type: 'run.started', data: {} },
    ]);
  }
  const say = (id) => ({
    type: 'output.text.delta',
    data: { messageId: 'm', text: textOf(id, random(8) === 0 ? 3000 : 20) },
  });
  for (let round = 0; round < 60; round++)
    await Promise.all(ids.map(() => ids[random(ids.length)]).map((id) => store.append('t', id, [say(id)])));
  await Promise.all(ids.map((id) => store.append('t', id, [{ type: 'run.completed', data: {} }])));
  return ids;
}

/** Deletes two in three, and gives the marks of the rest. */
async function deleteSome(store, ids) {
  await Promise.all(ids.map((id, at) => at % 3 > 0 && store.deleteConversation('t', id)));
  return ids.flatMap((id, at) => (at % 3 > 0 ? [] : `<mark ${id}>`)).sort();
}

test('the text of a deleted conversation is in neither the file nor its log, and the file shrinks', async () => {
  const path = newPath();
  const { store } = await open(path);
  const kept = await deleteSome(store, await fill(store, 1));
  expect(marksIn(path)).toEqual(kept);
  expect(statSync(path).size).toBeGreaterThan(6 * 2 ** 20);
  expect(inspect(path, 'pragma integrity_check')).toBe('ok');
  await store.deleteIdleConversations('9999-01-01T00:00:00.000Z', 100);
  expect(marksIn(path)).toEqual([]);
  expect(statSync(path).size).toBeLessThan(2 ** 20);
  expect(await store.storage.of('t')).toEqual({ records: 0, files: 0, uploads: 0 });
});

test('the copies that a crashed server left anywhere in the file go too', async () => {
  const [path, crashed] = [newPath(), newPath()];
  const ids = await fill((await open(path)).store, 2);
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, crashed + suffix);
  const kept = await deleteSome((await open(crashed)).store, ids);
  expect(marksIn(crashed)).toEqual(kept);
  expect(inspect(crashed, 'pragma integrity_check')).toBe('ok');
});

test('a reader does not hold up a deletion, and the next one erases both', async () => {
  const path = newPath();
  const { runtime, converse } = await open(path);
  const [first, second] = [await converse('first'), await converse('second')];
  const backup = new DatabaseSync(path, { readOnly: true });
  backup.exec('begin; select count(*) from events');
  await runtime.deleteConversation(first.conversationId);
  backup.close();
  await runtime.deleteConversation(second.conversationId);
  expect(marksIn(path)).toEqual([]);
});

test('a start erases what a crash left in the log', async () => {
  const [path, crashed] = [newPath(), newPath()];
  const { store } = await open(path);
  await store.saveDocument('t', { collection: 'notes', id: 'a' }, '<mark gone>');
  await store.deleteDocument('t', { collection: 'notes', id: 'a' });
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, crashed + suffix);
  expect(marksIn(crashed)).toEqual(['<mark gone>']);
  await open(crashed);
  expect(marksIn(crashed)).toEqual([]);
});

const LABELS = { customer: 'Acme Fruit and Veg', ticket: 'https://tracker.example/browse/ORCHARD-1234' };

function usageOf(ids, mark) {
  return {
    ...ids,
    id: ids.executionId,
    time: '2026-01-01T00:00:00.000Z',
    providerId: 'mock',
    model: 'm',
    source: 'gateway',
    paidBy: 'operator',
    labels: {
      ...LABELS,
      title: mark,
      task: `Find out why\n${mark}`,
      件名: `${'請求書を直して'.repeat(3)}${mark}`,
    },
    amounts: usageAmounts(() => 1n),
  };
}

test('what 0.1.0 left of deleted conversations goes too, and what a bill needs stays', async () => {
  const path = newPath();
  const before = await open(path);
  const { mark, ...live } = await before.converse('live');
  const gone = { conversationId: 'c', executionId: 'e' };
  await before.store.saveUsage('default', usageOf(live, mark));
  await before.store.saveUsage('default', usageOf(gone, '<mark label>'));
  const audit = (id) => ({ collection: 'audit', id });
  await before.store.saveDocument('default', audit('live'), { ...live, decision: 'denied', reason: mark });
  await before.store.saveDocument('default', audit('gone'), {
    ...gone,
    decision: 'denied',
    reason: '<mark reason>',
  });
  const counted = (await before.store.storage.of('default')).records;
  await before.runtime.close();
  const old = new DatabaseSync(path);
  old.exec(`pragma secure_delete = off; pragma auto_vacuum = none; vacuum; pragma user_version = 0;
    ${UNDO_SEARCH};
    update schema_version set version = 1; drop table deleted_logs; drop table storage_totals; drop table storage_items;
    create table gone as select '${'<mark free>'.repeat(2000)}' as text; drop table gone`);
  old.close();
  expect(marksIn(path)).toEqual(['<mark free>', '<mark label>', '<mark live>', '<mark reason>']);

  const { store, runtime } = await open(path);
  expect(marksIn(path)).toEqual(['<mark live>']);
  expect(await store.getDocument('default', { collection: 'audit-reasons', id: 'live' })).toBe(mark);
  expect((await store.storage.of('default')).records).toBeGreaterThan(counted);
  await runtime.deleteConversation(live.conversationId);
  expect(marksIn(path)).toEqual([]);
  expect((await store.storage.of('default')).records).toBe(0);
  expect(await store.getDocument('default', audit('gone'))).toEqual({ ...gone, decision: 'denied' });
  expect(
    await store.sumUsage({ groupBy: [{ label: 'customer' }, { label: 'ticket' }], limit: 9 }),
  ).toMatchObject([{ group: Object.values(LABELS), amounts: { calls: 2n } }]);
  await store.saveUsage('default', { ...usageOf({ ...gone, executionId: 'new' }, ''), paidBy: 'tenant' });
  for (const from of [undefined, '2025-12-31T12:00:00.000Z'])
    expect(await store.sumUsage({ paidBy: 'operator', from, groupBy: [], limit: 9 })).toMatchObject([
      { amounts: { calls: 2n } },
    ]);
});
