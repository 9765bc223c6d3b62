import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startS3, withoutS3 } from '../../../deployment/test/s3-server.ts';
import { withoutPostgres } from '../../../store-sql/test/postgres-server.ts';
import { dataOf, mockTask } from '../durability/service.ts';
import { claudeTask, newCluster } from './cluster.ts';
import { harnessesOf, stillAlive } from './processes.ts';

const missing = withoutPostgres ?? withoutS3;
const ASKING = claudeTask('', [{ say: 'Counting. ', run: 'echo x >> count' }, { say: 'Done.' }], {});

let blobs: Awaited<ReturnType<typeof startS3>> | undefined;
beforeAll(async () => {
  if (!missing) blobs = await startS3();
});
afterAll(() => blobs?.stop());
beforeEach(({ skip }) => skip(Boolean(missing), missing));

test('restarting each API node while Claude Code waits for an approval disturbs nothing', async () => {
  const cluster = await newCluster({ s3: blobs.s3 });
  const [first, second, worker] = await cluster.start('api', 'api', 'worker');
  const asking = await cluster.ask(ASKING);
  const harnesses = harnessesOf(worker);
  expect(harnesses).not.toEqual([]);
  const streamed = asking.readUntil('run.completed');

  expect((await first.stop('SIGTERM')).code).toBe(0);
  await cluster.start('api');
  await second.stop('SIGKILL');
  await cluster.start('api');

  expect((await cluster.client.listActions({ state: 'pending' })).actions).toEqual([asking.action]);
  await asking.approve();
  const seen = await streamed;
  const streams = cluster.proxy.forwarded.filter(({ path }) => path.includes('/events'));
  expect([first.url, second.url], 'the stream has moved').not.toContain(streams.at(-1).target);
  const execution = await cluster.finish(asking);
  expect(execution).toMatchObject({ state: 'succeeded', finalOutput: 'Done.' });
  expect(seen).toEqual(execution.events);
  expect(dataOf(execution, 'action.required')).toEqual([asking.action]);
  expect([...dataOf(execution, 'run.suspended'), ...dataOf(execution, 'notice')]).toEqual([]);
  expect(harnessesOf(worker)).toEqual(harnesses);
  expect(await cluster.read(asking, 'count')).toBe('x\n');
});

test('on SIGTERM a worker finishes its turn, takes no new one, and hands its approval over', async () => {
  const cluster = await newCluster({ s3: blobs.s3 });
  const [, leaving] = await cluster.start('api', 'worker');
  const waits = 'until [ -e go ]; do sleep 0.05; done; echo kept > notes';
  const [running, asking] = await Promise.all([
    cluster.submit(claudeTask('The word is quince.', [{ run: waits }, { say: 'Finished.' }])),
    cluster.ask(ASKING),
  ]);
  await cluster.follow(running)('tool.started');
  const { conversationId } = running;
  const steps = [{ run: 'cat notes' }, { say: '{{result}} ', recall: 'quince' }];
  const behind = await cluster.submit({ conversationId, ...claudeTask('', steps) });
  const harnesses = harnessesOf(leaving);

  const stopped = leaving.stop('SIGTERM');
  const suspension = (await asking.readUntil('run.suspended')).at(-1).data;
  expect(suspension).toEqual({ reason: 'shutdown', actionIds: [asking.action.id] });
  const fresh = await cluster.submit(mockTask({ text: 'New.' }));
  await asking.approve();
  const [staying] = await cluster.start('worker');
  expect((await cluster.finish(fresh)).state).toBe('succeeded');
  const answered = await cluster.finish(asking);
  expect(answered).toMatchObject({ state: 'succeeded', finalOutput: 'Done.' });
  expect(dataOf(answered, 'action.required')).toEqual([asking.action]);
  expect(await cluster.read(asking, 'count')).toBe('x\n');

  await leaving.release(running);
  expect(await cluster.finish(running)).toMatchObject({ state: 'succeeded', finalOutput: 'Finished.' });
  const { code, stderr } = await stopped;
  expect([code, stillAlive(harnesses)]).toEqual([0, []]);
  const moved = await cluster.finish(behind);
  expect(moved.finalOutput).toMatch(/^kept\s+remembered$/);
  expect(dataOf(moved, 'notice'), 'it needs no transcript').toEqual([]);
  for (const { id } of [fresh, behind]) expect(stderr).not.toContain(id);
  await staying.logged(asking, 'execution resuming');
});
