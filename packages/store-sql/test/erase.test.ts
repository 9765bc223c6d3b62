import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { createRuntime } from '@harness-runtime/core';
import { usageAmounts } from '@harness-runtime/core/internal';
import { mock } from '@harness-runtime/provider-mock';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../src/index.ts';
import { MAX_REBUILD_BYTES } from '../src/sqlite/erase.ts';
import { newPath } from './support.ts';

/** The marks such as `<mark 7>` that are anywhere in the database's file or its log. */
function marksIn(path) {
  const files = [path, `${path}-wal`].filter(existsSync).map((file) => readFileSync(file, 'latin1'));
  return [...new Set(files.join().match(/<mark \w+>/g))].sort();
}

async function open(path) {
  const store = await openSqliteStore({ path });
  const runtime = createRuntime({ providers: [mock()], store });
  onTestFinished(() => runtime.close());
  async function converse(name, lengths = [1]) {
    const mark = `<mark ${name}>`;
    const { id: conversationId } = await runtime.createConversation({ metadata: { title: mark } });
    let executionId = '';
    for (const length of lengths) {
      const input = mark.repeat(length);
      executionId = (await runtime.startExecution({ conversationId, providerId: 'mock', input })).id;
      await Array.fromAsync(runtime.streamEvents(executionId));
    }
    return { conversationId, executionId, mark };
  }
  return { store, runtime, converse };
}

/** Deletes two in three of many conversations that were written at once, and gives the marks of the rest. */
async function deleteSome({ runtime, converse }) {
  const lengthsOf = (at) => [1 + (at % 9), 1 + ((at * 37) % 90), 1 + ((at * 101) % 600)];
  const made = await Promise.all(Array.from({ length: 40 }, (_, at) => converse(at, lengthsOf(at))));
  const kept = made.filter((_, at) => at % 3 === 0);
  const deleted = made.filter((each) => !kept.includes(each));
  await Promise.all(deleted.map(({ conversationId }) => runtime.deleteConversation(conversationId)));
  return kept.map(({ mark }) => mark).sort();
}

test('the text of a deleted conversation is in neither a small file nor its log', async () => {
  const path = newPath();
  const opened = await open(path);
  const kept = await deleteSome(opened);
  expect(marksIn(path)).toEqual(kept);
  await opened.store.deleteIdleConversations('9999-01-01T00:00:00.000Z', 100);
  expect(marksIn(path)).toEqual([]);
});

test('in a large file the rows are overwritten at once, and stray copies at the next start', async () => {
  const path = newPath();
  const opened = await open(path);
  await opened.store.saveDocument(
    't',
    { collection: 'notes', id: 'a' },
    'x'.repeat(MAX_REBUILD_BYTES.whileServing),
  );
  await opened.runtime.deleteConversation((await opened.converse('alone', [1000])).conversationId);
  expect(marksIn(path)).toEqual([]);

  const kept = await deleteSome(opened);
  await opened.runtime.close();
  await open(path);
  expect(marksIn(path)).toEqual(kept);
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

test('what 0.1.0 left of deleted conversations goes too, and their usage stays', async () => {
  const path = newPath();
  const before = await open(path);
  const live = await before.converse('live');
  for (const { mark, ...ids } of [live, { conversationId: 'c', executionId: 'e', mark: '<mark title>' }]) {
    await before.store.saveUsage('default', {
      ...ids,
      id: ids.executionId,
      time: '2026-01-01T00:00:00.000Z',
      providerId: 'mock',
      model: 'm',
      source: 'gateway',
      labels: { title: mark, team: 'a' },
      amounts: usageAmounts(() => 1n),
    });
  }
  await before.runtime.close();
  const old = new DatabaseSync(path);
  old.exec(`pragma secure_delete = off; pragma user_version = 0;
    create table gone as select '${'<mark free>'.repeat(2000)}' as text; drop table gone`);
  old.close();
  expect(marksIn(path)).toEqual(['<mark free>', '<mark live>', '<mark title>']);

  const { store, runtime } = await open(path);
  expect(marksIn(path)).toEqual(['<mark live>']);
  await runtime.deleteConversation(live.conversationId);
  expect(marksIn(path)).toEqual([]);
  expect(await store.sumUsage({ groupBy: [{ label: 'team' }], limit: 9 })).toMatchObject([
    { group: ['a'], amounts: { calls: 2n } },
  ]);
});
