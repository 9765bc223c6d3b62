import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from '../support.ts';
import { ALLOW, mockTask, patiently, startService, textOf } from './service.ts';

const DISK_BYTES = 64 * 2 ** 20;
const FULL = { status: 503, code: 'STORE_UNAVAILABLE', details: { reason: 'disk_full' } };
const ASKING = mockTask({ approval: { title: 'May I?' } });
/** It takes whatever room appears, for as long as it lives. */
const EATER = {
  type: 'command',
  command: '/bin/sh',
  args: ['-c', 'while :; do cat /dev/zero >> big 2>/dev/null; done', '{{prompt}}'],
};

/** A server whose data directory is a small tmpfs, in a mount namespace that lasts as long as the test. */
async function startOnSmallDisk(skip) {
  skip(spawnSync('unshare', ['-rm', 'true']).status !== 0, 'unshare cannot make a mount namespace here');
  const user = await newUser();
  const dataDir = join(user.root, 'data');
  mkdirSync(dataDir);
  const mount = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['-rm', 'sh', '-c', mount, dataDir]);
  onTestFinished(() => void holder.kill());
  await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  const seen = `/proc/${holder.pid}/root${dataDir}`;
  const { blocks, bsize } = statfsSync(seen);
  expect(blocks * bsize, 'nothing but the tmpfs may be filled').toBe(DISK_BYTES);

  const under = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  const config = { sandbox: { mode: 'off' }, providers: { eater: EATER } };
  const service = await startService(config, { user, under });
  const filler = join(seen, 'filler');
  const readiness = async () => {
    const reply = await fetch(`${service.url}/readyz`);
    return { ...(await reply.json()), status: reply.status };
  };
  return {
    service,
    client: service.connect({ maxRetries: 0 }),
    start: () => service.start({ under }),
    untilReadiness: (expected) => expect.poll(readiness, patiently).toMatchObject(expected),
    free: () => statfsSync(seen).bavail,
    fill: () => expect(() => appendFileSync(filler, Buffer.alloc(DISK_BYTES))).toThrow(/ENOSPC/),
    empty: () => rmSync(filler),
  };
}

test('while an agent takes all the room, cancel and delete work, and deleting it is the cure', async ({
  skip,
}) => {
  const { service, client, untilReadiness, free } = await startOnSmallDisk(skip);
  const kept = await service.complete(mockTask({ text: 'Kept.' }));
  const long = await service.complete(mockTask({ text: 'word '.repeat(1000), repeat: 600 }));
  const asking = await service.submit(ASKING);
  await service.until(asking, 'action.required');
  const eating = await service.submit({ providerId: 'eater', input: 'go', config: ALLOW });
  await expect.poll(free, patiently).toBe(0);

  await untilReadiness(FULL);
  await expect(client.createConversation()).rejects.toMatchObject(FULL);
  await expect(
    client.startExecution({ conversationId: kept.conversationId, ...ASKING }),
  ).rejects.toMatchObject(FULL);
  await expect(client.uploadFile(new File(['text'], 'a.txt'))).rejects.toMatchObject(FULL);
  await client.cancelExecution(asking.id);
  expect((await service.finish(asking)).state).toBe('cancelled');
  await client.deleteConversation(long.conversationId);
  await client.deleteConversation(eating.conversationId);

  await untilReadiness({ status: 200 });
  expect(await service.finish(kept)).toEqual(kept);
  expect((await service.complete(mockTask({ text: 'Again.' }))).state).toBe('succeeded');
});

test('a server starts on a full disk, after a crash or a stop, and goes on once there is room', async ({
  skip,
}) => {
  const { service, client, start, untilReadiness, fill, empty } = await startOnSmallDisk(skip);
  const kept = await service.complete(mockTask({ text: 'Kept.' }));
  const [first, second, last] = [
    await service.submit(ASKING),
    await service.submit(ASKING),
    await service.submit(ASKING),
  ];
  for (const each of [first, second]) await service.until(each, 'action.required');
  const action = (await service.until(last, 'action.required')).data;

  for (const [signal, { id, conversationId }] of [
    ['SIGKILL', first],
    ['SIGINT', second],
  ]) {
    fill();
    await service.server.stop(signal);
    fill();
    await start();
    await untilReadiness(FULL);
    await client.cancelExecution(id);
    expect((await service.finish({ id })).state).toBe('cancelled');
    await client.deleteConversation(conversationId);
  }

  empty();
  await untilReadiness({ status: 200 });
  await service.client.respondToAction(last.id, action.id, { approved: true });
  expect((await service.finish(last)).state).toBe('succeeded');
  expect(await service.finish(kept)).toEqual(kept);
});

test('a log that fills the disk pauses with nothing lost, and its deletion gives the room back', async ({
  skip,
}) => {
  const { service, client, untilReadiness } = await startOnSmallDisk(skip);
  const text = 'word '.repeat(2000);
  const flood = await service.submit(mockTask({ text, repeat: 10_000 }));
  await untilReadiness(FULL);
  await client.cancelExecution(flood.id);
  const ended = await service.finish(flood);
  expect(ended.state).toBe('cancelled');
  expect(textOf(ended).replaceAll(text, '')).toBe('');

  await client.deleteConversation(flood.conversationId);
  await untilReadiness({ status: 200 });
  expect((await service.complete(mockTask({ text, repeat: 1000 }))).state).toBe('succeeded');
});
