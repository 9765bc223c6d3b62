import { setTimeout as sleep } from 'node:timers/promises';
import { script } from '@harness-runtime/scripted-model';
import { CHUNK_LENGTH } from '../chunks.ts';
import { readFrames } from '../http.ts';
import { figure, medianOf, timed } from '../report.ts';
import { type Frame, mockTask, type Ours } from '../targets/ours.ts';
import type { Database } from './database.ts';
import { SLOTS, type StartNode } from './nodes.ts';
import { cpuMsOf, descendantsOf, megabytesOf, parentOf } from './processes.ts';

const FILES = 1000;
const FILE_BYTES = 20_000;

/** The cost of an event while every slot of a worker streams to a reader, polling and renewals included. */
export async function steadyStreams(database: Database, api: Ours, worker: Ours): Promise<string[][]> {
  const { number, pool } = database;
  const postmaster = parentOf(await number('select pg_backend_pid()'));
  const task = mockTask({ text: 'x'.repeat(CHUNK_LENGTH), repeat: 1e5, delayMs: 50 });
  const paths = [];
  const streams = [];
  let events = 0;
  for (let count = 0; count < SLOTS; count++) {
    paths.push(await api.submit(task));
    streams.push(readFrames(await api.http.open(String(paths.at(-1))), () => events++));
  }
  const read = async (): Promise<Record<string, number>> => ({
    table: await number(`select pg_total_relation_size('events')`),
    log: await number(`select pg_current_wal_lsn() - '0/0'`),
    rows: await number('select count(*) from events'),
    events,
    ms: performance.now(),
    worker: cpuMsOf(worker.pid),
    api: cpuMsOf(api.pid),
    postgres: cpuMsOf(postmaster),
  });
  await sleep(2000);
  const before = await read();
  await sleep(5000);
  const after = await read();
  const { rows: connections } = await pool.query(
    `select application_name as role, count(*) from pg_stat_activity
     where datname = current_database() and application_name in ('worker', 'api') group by 1 order by 1 desc`,
  );
  await Promise.all(paths.map((path) => api.http.json(path.replace(/\/events$/, ':cancel'), {})));
  await Promise.all(streams);

  const grown = (name: string): number => Number(after[name]) - Number(before[name]);
  const per = (name: string, other: string, scale = 1): string =>
    figure((grown(name) / grown(other)) * scale);
  return [
    [`Events/s delivered by ${SLOTS} streams of about 20`, per('events', 'ms', 1000)],
    [
      'CPU ms per 1,000 of them: worker, API node, PostgreSQL',
      ['worker', 'api', 'postgres'].map((name) => per(name, 'events', 1000)).join(', '),
    ],
    [
      `Bytes per event of ${CHUNK_LENGTH} characters: table and index, write-ahead log`,
      `${per('table', 'rows')}, ${per('log', 'rows')}`,
    ],
    ['Connections meanwhile: worker, API node', connections.map(({ count }) => count).join(', ')],
  ];
}

/** Times whole turns of one shell command, and stops the worker. The differences are the save and the move. */
export async function saveAndMove(api: Ours, worker: Ours, start: StartNode): Promise<string[][]> {
  const run = (conversationId: string, command: string): Promise<number> =>
    timed(async () => {
      const task = { providerId: 'terminal', config: { policy: { default: 'allow' } } };
      let output = '';
      const path = await api.submit({ ...task, conversationId, input: `${command} && echo $((6 * 7))-done` });
      await api.follow(path, ({ data }) => {
        output += JSON.stringify(data);
      });
      if (!output.includes('42-done')) throw new Error(`"${command}" failed: ${output.slice(-500)}`);
    });
  const [small, large] = [await api.newConversation(), await api.newConversation()];
  const change = 'echo more >> file-aaa';
  await run(large, `head -c ${FILES * FILE_BYTES} /dev/urandom | split -a 3 -b ${FILE_BYTES} - file-`);
  await run(small, change);
  const smallMs = await medianOf(3, () => run(small, change));
  const largeMs = await medianOf(3, () => run(large, change));
  await Promise.all([start('worker'), worker.stop()]);
  await run(small, change);
  const movedMs = await run(large, `test $(ls | wc -l) = ${FILES} && ${change}`);
  const size = `${figure(FILES)} files, ${figure((FILES * FILE_BYTES) / 1e6)} MB`;
  return [
    ['A turn that changes one file and is saved, ms: with no other file', figure(smallMs)],
    [`The same with ${size}`, `${figure(largeMs)} (${figure(largeMs - smallMs)} more to save)`],
    [
      'The same on a worker that never had them',
      `${figure(movedMs)} (${figure(movedMs - largeMs)} more to move)`,
    ],
  ];
}

/** While it waits for the model in the middle of a reply. The worker must have no other harness. */
export async function harnessMemory(api: Ours, worker: Ours): Promise<string> {
  const input = script({ say: 'Working on it.' }, { hang: true });
  const path = await api.submit({ providerId: 'claude-code', input });
  const speaking = Promise.withResolvers<void>();
  const ended = readFrames<Frame>(await api.http.open(path), ({ type, data }) => {
    if (type === 'output.text.delta') speaking.resolve();
    if (type === 'run.failed') speaking.reject(new Error(data.error?.message));
  });
  await speaking.promise;
  await sleep(500);
  const pids = descendantsOf(worker.pid);
  const result = `${figure(megabytesOf(pids, 'VmRSS'))}, ${figure(megabytesOf(pids, 'RssAnon'))}`;
  await api.http.json(path.replace(/\/events$/, ':cancel'), {});
  await ended;
  return result;
}
