import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import {
  approval,
  conversation,
  delta,
  draft,
  open,
  queued,
  readLog,
  usage,
  usePostgres,
} from './postgres-support.ts';

const postgres = usePostgres();
let owners = 0;

/** A store whose user owns the database, and is no superuser. */
async function openAsOwner(logger?) {
  const adminUrl = await postgres.createDatabase();
  const admin = (text) => postgres.query(adminUrl, text);
  const owner = `owner_${++owners}`;
  await admin(
    `create role ${owner} login; alter database ${new URL(adminUrl).pathname.slice(1)} owner to ${owner}`,
  );
  const store = await open(adminUrl.replace('harness@', `${owner}@`), logger);

  /** Leaves the mark in every table, in a value that is stored apart, and in rows that have since been updated. */
  async function converse(name) {
    const mark = `<mark ${name}>`;
    const { id: conversationId } = await store.createConversation('t', {
      ...conversation(),
      metadata: { mark },
    });
    const { id } = await queued(store, conversationId, { instructions: mark });
    const asked = approval(id, `act_${name}`);
    await store.append('t', id, [draft('run.starting'), draft('run.started'), delta(mark), delta(mark)]);
    await store.append('t', id, [
      delta(randomBytes(9000).toString('base64') + mark),
      { ...asked, data: { ...asked.data, title: mark } },
    ]);
    await store.append('t', id, [
      draft('action.withdrawn', { actionId: asked.data.id, reason: 'cancelled' }),
    ]);
    await store.append('t', id, [draft('run.completed', { finalOutput: mark })]);
    for (const version of [1, 2])
      await store.saveDocument('t', { collection: 'notes', id: name, conversationId }, mark + version);
    await store.saveUsage('t', { ...usage(name, id), conversationId, labels: { title: mark } });
    return { conversationId, id };
  }

  async function marksInFiles() {
    const [{ oid }] = await admin('select oid from pg_database where datname = current_database()');
    await admin('checkpoint');
    const folder = join(postgres.data, 'base', String(oid));
    const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
    return [...new Set(files.join().match(/<mark \w+>/g))].sort();
  }

  /** Skips the pause. Any deletion then makes a round. */
  async function round() {
    await admin('update next_erasure set time = now()');
    await store.deleteConversation('t', (await store.createConversation('t', conversation())).id);
  }

  /** On a busy machine, a rewrite can run out of time. */
  const expectMarks = (marks) =>
    expect.poll(() => round().then(marksInFiles), { timeout: 90_000 }).toEqual(marks);
  return { adminUrl, admin, store, converse, marksInFiles, round, expectMarks };
}

test("a deleted conversation's text leaves the files of the tables and of their statistics", async () => {
  const { admin, store, converse, marksInFiles, expectMarks } = await openAsOwner();
  const [gone, kept] = [await converse('gone'), await converse('kept')];
  const log = await readLog(store, kept.id);
  await admin('analyze');
  const sampled = `select count(*)::int from pg_stats where concat(most_common_vals, histogram_bounds) like '%<mark%'`;
  expect((await admin(sampled))[0].count).toBeGreaterThan(0);
  expect(await marksInFiles()).toEqual(['<mark gone>', '<mark kept>']);

  await store.deleteConversation('t', gone.conversationId);
  await expectMarks(['<mark kept>']);
  expect(await readLog(store, kept.id)).toEqual(log);
  await admin('analyze');
  expect(await admin(sampled)).toEqual([{ count: 0 }]);
});

test('a reader that began earlier, such as a backup, holds up no deletion, and the text goes after it', async () => {
  const { adminUrl, admin, store, converse, marksInFiles, expectMarks } = await openAsOwner();
  const { conversationId } = await converse('gone');
  const backup = new pg.Client(adminUrl);
  await backup.connect();
  onTestFinished(() => backup.end());
  await backup.query('begin isolation level repeatable read; select count(*) from events');
  await store.deleteConversation('t', conversationId);
  expect(await marksInFiles()).toEqual(['<mark gone>']);
  const owed = (await admin('select distinct name from unerased')).map(({ name }) => name);
  expect(owed).toEqual(expect.arrayContaining(['events', 'conversations']));
  await backup.query('commit');
  await expectMarks([]);
});

test('what the user may not rewrite is named in the log, and is not tried for ever', async () => {
  const told = [];
  const { adminUrl, admin, round } = await openAsOwner({ info: (fields) => told.push(fields), error() {} });
  await admin(`alter database ${new URL(adminUrl).pathname.slice(1)} owner to harness;
    alter table artifacts owner to harness; grant all on artifacts to public; grant all on schema public to public`);
  const refused = () => told.filter(({ reason }) => reason.includes('owner')).map(({ table }) => table);
  const owed = () => admin(`select name from unerased where name in ('artifacts', 'pg_statistic')`);
  await expect
    .poll(() => round().then(async () => [refused().sort(), await owed()]), { timeout: 90_000 })
    .toEqual([['artifacts', 'pg_statistic'], []]);
});

test('a table that is too large is not locked, and the log names it', async () => {
  const told = [];
  const { admin, round } = await openAsOwner({ info: (fields) => told.push(fields), error() {} });
  await admin(`alter table artifacts alter record set storage external;
    insert into artifacts (id, tenant, execution_id, record) values ('a', 't', 'e', repeat('x', 65 * 1024 * 1024))`);
  const fileOf = () => admin(`select pg_relation_filenode('artifacts')`);
  const before = await fileOf();
  const reasons = () => told.filter(({ table }) => table === 'artifacts').map(({ reason }) => reason);
  await expect
    .poll(() => round().then(reasons), { timeout: 90_000 })
    .toContainEqual(expect.stringContaining('too large'));
  expect(await fileOf()).toEqual(before);
});
