import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openPostgresStore } from '../src/index.ts';
import { freePort } from './postgres-server.ts';
import {
  delta,
  open,
  outcomesOf,
  running,
  startProxy,
  textsOf,
  times,
  usePostgres,
} from './postgres-support.ts';

const postgres = usePostgres();
const withPassword = (url) => url.replace('harness@', 'harness:s3cret@');

/** As the runtime does. */
async function appendUntilDone(store, id, text) {
  for (;;) {
    const [outcome] = await outcomesOf([store.append('t', id, [delta(text)])]);
    if (outcome === 'ok') return;
    expect(outcome).toBe('STORE_UNAVAILABLE');
    await sleep(20);
  }
}

/** Lets a test skip the store's waits, while sockets and the server keep real time. */
function fakeTimers(...toFake) {
  vi.useFakeTimers({ toFake });
  onTestFinished(() => void vi.useRealTimers());
}

test('a crash of the server under load loses no committed event and repeats none', async () => {
  const url = withPassword(await postgres.createDatabase());
  const logged = [];
  const log = (...line) => logged.push(inspect(line, { depth: 9 }));
  const nodes = [await open(url, { info: log, error: log }), await open(url)];
  const ids = await Promise.all(times(8, async () => (await running(nodes[0])).id));
  const written = ids.map(() => 0);
  let isLoading = true;
  const load = ids.map(async (id, at) => {
    for (; isLoading; written[at]++) await appendUntilDone(nodes[at % 2], id, `${written[at]}`);
  });
  const progress = (from = Math.max(...written)) =>
    vi.waitFor(() => expect(Math.min(...written)).toBeGreaterThan(from + 10), 20_000);
  await progress();
  await postgres.crash();
  await expect(nodes[0].getExecution('t', ids[0])).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  await postgres.start();
  await progress();
  isLoading = false;
  await Promise.all(load);
  for (const [at, id] of ids.entries())
    expect(await textsOf(nodes[1], id)).toEqual(times(written[at], String));
  expect(logged.join()).toContain('connection to PostgreSQL was lost');
  expect(logged.join()).not.toContain('s3cret');
}, 60_000);

test('a connection that is cut at COMMIT gives the true outcome', async () => {
  const proxy = await startProxy(await postgres.createDatabase());
  const store = await open(proxy.url);
  const { id } = await running(store);
  const announced = [];
  store.subscribe(id, (events) => announced.push(...events.map(({ data }) => data.text)));
  const cutAtCommit = (text, cut) => {
    let writer: unknown;
    proxy.intercept = (sent, link) => {
      if (sent.includes(`"text":"${text}"`)) writer = link;
      if (link !== writer || !sent.includes('commit\0')) return false;
      proxy.intercept = () => false;
      link.isSilent = true;
      cut(link, sent);
      return true;
    };
    return outcomesOf([store.append('t', id, [delta(text)])]);
  };

  const loseAnswer = ({ client, upstream }, sent) => {
    upstream.on('data', (answer) => answer.includes('COMMIT') && client.destroy());
    upstream.write(sent, 'latin1');
  };
  expect(await cutAtCommit('answer lost', loseAnswer)).toEqual(['ok']);
  // The server is not told, so its transaction stays open.
  expect(await cutAtCommit('commit lost', ({ client }) => client.destroy())).toEqual(['STORE_UNAVAILABLE']);

  const down = Promise.withResolvers();
  const crashAfter = ({ client, upstream }, sent) => {
    upstream.on(
      'data',
      (answer) => answer.includes('COMMIT') && down.resolve(postgres.crash().then(() => client.destroy())),
    );
    upstream.write(sent, 'latin1');
  };
  const inDoubt = cutAtCommit('server lost', crashAfter);
  await down.promise;
  expect(await outcomesOf([store.append('t', id, [delta('meanwhile')])])).toEqual(['STORE_UNAVAILABLE']);
  await postgres.start();
  expect(await inDoubt).toEqual(['ok']);

  await appendUntilDone(store, id, 'after');
  expect(await textsOf(store, id)).toEqual(['answer lost', 'server lost', 'after']);
  expect(announced).toEqual(['answer lost', 'server lost', 'after']);
}, 30_000);

test('a listener whose connection falls silent is replaced, and its subscribers are woken', async () => {
  const url = await postgres.createDatabase();
  const [proxy, writer] = [await startProxy(url), await open(url)];
  const { id } = await running(writer);
  fakeTimers('setInterval', 'clearInterval', 'setTimeout', 'clearTimeout');
  const reader = await open(proxy.url);
  for (const link of proxy.links) link.isSilent = link.isListener;
  vi.advanceTimersByTime(5000);
  const woken = [
    new Promise((resolve) => reader.subscribe(id, resolve)),
    new Promise((resolve) => reader.watchDocuments('c', resolve)),
  ];
  await writer.append('t', id, [delta('unheard')]);
  vi.advanceTimersByTime(5000);
  expect(await Promise.all(woken)).toEqual([[], undefined]);
  expect([...proxy.links].filter(({ isListener }) => isListener)).toHaveLength(2);

  const listener = vi.fn();
  reader.subscribe('exec_quiet', listener);
  vi.advanceTimersByTime(10_000);
  expect(listener).toHaveBeenCalledWith([]);
});

test('closing returns while the server does not answer, and fails the write under way', async () => {
  const proxy = await startProxy(await postgres.createDatabase());
  const store = await open(proxy.url);
  const { id } = await running(store);
  const sent = new Promise((resolve) => {
    proxy.intercept = (text) => {
      if (text.includes(id)) resolve();
      return true;
    };
  });
  const write = outcomesOf([store.append('t', id, [delta('stuck')])]);
  await sent;
  fakeTimers('setTimeout');
  const closed = store.close();
  vi.advanceTimersByTime(5000);
  await closed;
  expect(await write).toEqual(['STORE_UNAVAILABLE']);
  await expect(store.getExecution('t', id)).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
});

test('a database that cannot be used is refused with the reason, and without the password', async () => {
  const [newer, foreign] = [await postgres.createDatabase(), await postgres.createDatabase()];
  await postgres.query(newer, 'create table schema_version as select 99 as version');
  await postgres.query(foreign, 'create table events (id integer)');
  const url = withPassword(newer);
  for (const [given, reason] of [
    [url, /newer version: its format is 99/],
    [withPassword(foreign), /"events" already exists\). It was not changed/],
    [`${url}_absent`, /does not exist\). Create the database/],
    [url.replace('harness:', 'nobody:'), /"nobody" does not exist\). Check the user/],
    [url.replace(`:${postgres.port}`, `:${await freePort()}`), /ECONNREFUSED.*that PostgreSQL is running/],
    [url.replace('s3cret', '1/s3cret'), /URL is not valid/],
    [url.replace('postgres:', 'mysql:'), /URL is not valid/],
  ]) {
    const error = await openPostgresStore({ url: given }).catch((error) => error);
    expect(error.message).toMatch(reason);
    expect(inspect(error, { depth: 9 })).not.toContain('s3cret');
  }
  expect(
    await postgres.query(foreign, `select tablename from pg_tables where schemaname = 'public'`),
  ).toEqual([{ tablename: 'events' }]);
});
