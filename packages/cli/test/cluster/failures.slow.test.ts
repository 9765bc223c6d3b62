import { expect, onTestFinished, test } from 'vitest';
import { startS3, withoutS3 } from '../../../deployment/test/s3-server.ts';
import { withoutPostgres } from '../../../store-sql/test/postgres-server.ts';
import {
  ALLOW,
  dataOf,
  fakeTask,
  mockTask,
  neverAgain,
  patiently,
  textOf,
  uniqueSleep,
} from '../durability/service.ts';
import { claudeTask, newCluster } from './cluster.ts';
import { harnessesOf, stillAlive } from './processes.ts';

const PROMISED_MS = 30_000;
const INTERRUPTED = { state: 'failed', error: { code: 'INTERRUPTED' } };

// Each has a cluster of its own. They share a test so that the lease of 15 seconds is waited for once.
test('a killed worker, a frozen worker and a database crash', { timeout: 240_000 }, async ({ skip }) => {
  const missing = withoutPostgres ?? withoutS3;
  skip(Boolean(missing), missing);
  const { s3, stop } = await startS3();
  onTestFinished(stop);
  const outcomes = await Promise.allSettled([
    killWorker({ ...s3, prefix: 'killed/' }),
    freezeWorker({ ...s3, prefix: 'frozen/' }),
    crashDatabase(),
  ]);
  const failures = outcomes.filter(({ status }) => status === 'rejected').map(({ reason }) => reason);
  if (failures.length > 0) throw new AggregateError(failures);
});

/** A conversation with one turn that succeeded, and a second that has changed a file and does not end. */
async function lingerInSecondTurn(cluster) {
  const first = await cluster.complete(
    claudeTask('The word is quince.', [{ run: 'echo saved > notes' }, { say: 'Noted.' }]),
  );
  expect(first.state).toBe('succeeded');
  const { conversationId } = first;
  const { command, count } = uniqueSleep();
  const steps = [{ run: `echo unsaved > notes; setsid ${command} >/dev/null 2>&1 & ${command}` }];
  const second = await cluster.submit({ conversationId, ...claudeTask('The other word is medlar.', steps) });
  await cluster.follow(second)('tool.started');
  await expect.poll(count, patiently).toBe(2);
  return { ...second, commands: count };
}

async function killWorker(s3) {
  const cluster = await newCluster({ s3 });
  const [, killed] = await cluster.start('api', 'worker');
  const count = { run: 'echo x >> count' };
  const held = uniqueSleep();
  const checked = (command, steps) =>
    cluster.submit(claudeTask('', steps, { ...ALLOW, check: { command, maxAttempts: 2 } }));
  const [checking, mending, cut, asking, answeredEarly, thinking] = await Promise.all([
    // The workspace's path names the node, so only the first worker's check hangs.
    checked(`touch coverage.xml; cat count; case $PWD in */worker-1/*) ${held.command};; esac`, [
      count,
      { say: '.' },
    ]),
    checked('test -e fixed', [
      count,
      { say: '.' },
      { afterFailedCheck: true, say: 'Hmm', hang: true },
      { run: 'touch fixed' },
      { say: '.' },
    ]),
    lingerInSecondTurn(cluster),
    cluster.ask(claudeTask('', [count, { say: 'Done.' }], {})),
    cluster.ask(mockTask({ approval: { title: 'May I?' } }, { text: 'Thanks.' })),
    cluster.submit(
      claudeTask('', [count, { say: 'Hmm', hang: true }, { run: 'cat count' }, { say: '{{result}}' }]),
    ),
  ]);
  await cluster.follow(thinking)('output.text.delta');
  await expect.poll(held.count, patiently).toBe(1);
  for await (const { data } of cluster.client.streamEvents(mending.id)) if (data.text === 'Hmm') break;
  for (const execution of [asking, answeredEarly, thinking])
    await killed.logged(execution, 'execution checkpointed');
  const harnesses = harnessesOf(killed);
  expect(harnesses).not.toEqual([]);

  const killedAt = Date.now();
  await killed.stop('SIGKILL');
  await answeredEarly.approve();
  const [survivor] = await cluster.start('worker');
  const interrupted = await cluster.finish(cut);
  expect(interrupted).toMatchObject(INTERRUPTED);
  const tookMs = Date.parse(interrupted.events.at(-1).time) - killedAt;
  console.log(`From kill -9 to INTERRUPTED: ${tookMs} ms`);
  expect(tookMs).toBeLessThan(PROMISED_MS);
  expect([stillAlive(harnesses), cut.commands()]).toEqual([[], 0]);

  const wentOn = await cluster.finish(thinking);
  expect(wentOn).toMatchObject({ state: 'succeeded', finalOutput: 'x' });
  expect(dataOf(wentOn, 'notice').map(({ code }) => code)).toContain('RESTARTED');
  expect(await cluster.read(thinking, 'count')).toBe('x\n');
  expect(await cluster.finish(answeredEarly)).toMatchObject({ state: 'succeeded', finalOutput: 'Thanks.' });

  const rechecked = await cluster.finish(checking);
  expect(dataOf(rechecked, 'check.completed')).toMatchObject([{ passed: true, output: 'x\n' }]);
  expect(dataOf(rechecked, 'artifact.created')).toMatchObject([{ name: 'count' }]);
  expect(await cluster.finish(mending)).toMatchObject({ state: 'succeeded', check: { attempts: 2 } });
  expect(await cluster.read(mending, 'count')).toBe('x\n');

  const steps = [{ run: 'cat notes' }, { say: '{{result}} ', recall: 'quince' }, { recall: 'medlar' }];
  const next = await cluster.complete({ conversationId: cut.conversationId, ...claudeTask('', steps) });
  expect(textOf(next)).toMatch(/^saved\s+rememberedremembered$/);
  await survivor.logged(next, 'execution starting');
  const { messages } = cluster.model.requests.findLast(({ body }) =>
    JSON.stringify(body).includes('quince'),
  ).body;
  const mentions = (word) => messages.filter((message) => JSON.stringify(message).includes(word));
  expect(mentions('quince'), 'the turn that succeeded is in the native history alone').toEqual([messages[0]]);
  expect(mentions('medlar'), 'the turn that was cut is told in a later message').not.toContain(messages[0]);
  expect(dataOf(next, 'notice')).toEqual([
    { code: 'CONTEXT_RESTATED', message: expect.stringContaining('one earlier turn') },
  ]);

  expect((await asking.readUntil('run.suspended')).at(-1).data.reason).toBe('restart');
  expect((await cluster.client.listActions({ state: 'pending' })).actions).toEqual([asking.action]);
  expect(await cluster.read(asking, 'count')).toBeUndefined();
  await asking.approve();
  const answered = await cluster.finish(asking);
  expect(answered).toMatchObject({ state: 'succeeded', finalOutput: 'Done.' });
  expect(dataOf(answered, 'action.required')).toEqual([asking.action]);
  expect(await cluster.read(asking, 'count')).toBe('x\n');
}

async function freezeWorker(s3) {
  const cluster = await newCluster({ s3 });
  const [, frozen] = await cluster.start('api', 'worker');
  const lingering = await lingerInSecondTurn(cluster);
  const finishing = await cluster.submit(neverAgain(fakeTask('await go')));
  const streaming = await cluster.submit(neverAgain(mockTask({ text: 'word ', repeat: 1e6, delayMs: 10 })));
  for (const execution of [finishing, streaming]) await cluster.follow(execution)('output.text.delta');
  const harnesses = harnessesOf(frozen);
  expect(harnesses).not.toEqual([]);

  process.kill(frozen.pid, 'SIGSTOP');
  // The worker will wake to a turn that has succeeded, with a file to save.
  await frozen.release(finishing);
  const [other] = await cluster.start('worker');
  const held = [lingering, finishing, streaming];
  const ended = await Promise.all(held.map(cluster.finish));
  expect(ended).toMatchObject([INTERRUPTED, INTERRUPTED, INTERRUPTED]);
  const { conversationId } = lingering;
  const append = (line) =>
    cluster.complete({ conversationId, ...claudeTask('', [{ run: `echo ${line} >> notes` }, { say: '.' }]) });
  expect((await append('meanwhile')).state).toBe('succeeded');
  expect([stillAlive(harnesses), lingering.commands()]).toEqual([harnesses, 2]);

  process.kill(frozen.pid, 'SIGCONT');
  for (const execution of held) await frozen.logged(execution, 'lease lost');
  expect([stillAlive(harnesses), lingering.commands()]).toEqual([[], 0]);
  expect(await cluster.read(lingering, 'notes')).toBe('saved\nmeanwhile\n');
  expect(await cluster.read(finishing, 'go')).toBeUndefined();

  expect((await other.stop('SIGTERM')).code).toBe(0);
  const afterwards = await append('afterwards');
  expect([afterwards.state, dataOf(afterwards, 'notice')]).toEqual(['succeeded', []]);
  await frozen.logged(afterwards, 'execution starting');
  expect(await cluster.read(lingering, 'notes')).toBe('saved\nmeanwhile\nafterwards\n');
  for (const { id, events } of ended) {
    expect(await cluster.finish({ id })).toEqual(ended.find((execution) => execution.id === id));
    expect((await cluster.client.listEvents(id, { after: events.length })).events).toEqual([]);
  }
}

async function crashDatabase() {
  const cluster = await newCluster({ durable: true });
  await cluster.start('api', 'worker');
  const asking = await cluster.ask(mockTask({ approval: { title: 'May I?' } }));
  const words = Array.from({ length: 200 }, (_, index) => ({ text: `${index} `, repeat: 5, delayMs: 5 }));
  const streaming = await cluster.submit(mockTask(...words));
  const readUntil = cluster.follow(streaming);
  for (let count = 0; count < 20; count++) await readUntil('output.text.done');
  const streamed = readUntil('run.completed');

  await cluster.postgres.crash();
  const crashedAt = new Date().toISOString();
  await cluster.postgres.start();
  const seen = await streamed;
  const execution = await cluster.finish(streaming);
  expect(execution.events).toEqual(seen);
  expect(textOf(execution)).toBe(words.map(({ text, repeat }) => text.repeat(repeat)).join(''));
  expect(execution.endedAt > crashedAt, 'the crash came in mid-turn').toBe(true);
  await asking.approve();
  const answered = await cluster.finish(asking);
  expect([answered.state, dataOf(answered, 'run.suspended')]).toEqual(['succeeded', []]);
  const { conversationId } = streaming;
  expect((await cluster.complete({ conversationId, ...mockTask({ text: 'Next.' }) })).state).toBe(
    'succeeded',
  );
}
