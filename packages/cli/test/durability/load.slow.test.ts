import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { ADMIN_KEY, dataOf, mockTask, startService, textOf } from './service.ts';

const MB = 1_000_000;

test('a full queue answers 429 with Retry-After, and takes work again when it has room', async () => {
  const service = await startService({ limits: { concurrency: 1, maxQueued: 1 } });
  const running = await service.submit(mockTask({ sleepMs: 600_000 }));
  const queuedRequest = { conversationId: running.conversationId, idempotencyKey: 'queued', ...mockTask() };
  const queued = await service.submit(queuedRequest);
  const request = { conversationId: (await service.client.createConversation()).id, ...mockTask() };

  const refusal = await service.post('/v1/executions', request);
  expect(refusal.status).toBe(429);
  expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(0);
  expect(await refusal.json()).toMatchObject({ code: 'RATE_LIMITED', details: { limit: 'maxQueued' } });
  expect((await service.submit(queuedRequest)).id).toBe(queued.id);
  expect((await service.client.listExecutions()).executions).toHaveLength(2);

  await service.client.cancelExecution(running.id);
  expect((await service.finish(queued)).state).toBe('succeeded');
  expect((await service.complete(request)).state).toBe('succeeded');
});

test('1,000 executions that are live at once all finish with no gap', { timeout: 180_000 }, async () => {
  const service = await startService({ limits: { concurrency: 1000 }, server: { logLevel: 'error' } });
  const allAsked = Promise.withResolvers<boolean>();
  let asked = 0;
  const runs = Array.from({ length: 1000 }, async (_, index) => {
    const words = { text: `${index} `, repeat: 10, delayMs: 1 };
    const events = [];
    const { state } = await service.client.run({
      ...mockTask(words, { approval: { title: 'May I?' } }, words),
      onEvent: (event) => events.push(event),
      onApproval() {
        if (++asked === 1000) allAsked.resolve(true);
        return allAsked.promise;
      },
    });
    expect(state).toBe('succeeded');
    expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, at) => at + 1));
    expect(textOf({ events })).toBe(words.text.repeat(20));
    expect(dataOf({ events }, 'run.suspended')).toEqual([]);
  });
  await Promise.all(runs);
});

test('a reader that stalls through 200 MB costs no memory, and holds up no other', {
  timeout: 180_000,
}, async ({ skip }) => {
  skip(process.platform !== 'linux', 'Peak memory is read from /proc');
  const service = await startService();
  const execution = await service.submit(
    mockTask({ approval: { title: 'Begin?' } }, { text: 'x'.repeat(MB / 100), repeat: 20_000 }),
  );
  const { id } = execution;
  const headers = { authorization: `Bearer ${ADMIN_KEY}`, accept: 'text/event-stream' };
  const [stalled] = await once(get(`${service.url}/v1/executions/${id}/events`, { headers }), 'response');

  let delivered = 0;
  for await (const { type, data } of service.client.streamEvents(id)) {
    if (type === 'action.required') await service.client.respondToAction(id, data.id, { approved: true });
    if (type === 'output.text.delta') delivered += data.text.length;
  }
  expect(delivered).toBe(200 * MB);

  let caughtUp = 0;
  let tail = '';
  for await (const chunk of stalled) {
    caughtUp += chunk.length;
    tail = (tail + chunk.subarray(-500)).slice(-500);
  }
  expect(caughtUp).toBeGreaterThan(200 * MB);
  expect(tail).toContain('event: run.completed');
  const [, peakKiB] = /VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${service.server.pid}/status`, 'utf8'));
  console.log(`Peak memory of the server: ${Math.round((peakKiB * 1024) / MB)} MB`);
  expect(peakKiB * 1024).toBeLessThan(300 * MB);
});
