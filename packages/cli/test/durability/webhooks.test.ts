import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { startReceiver } from '../../../deployment/test/webhooks-support.ts';
import { mockTask, neverAgain, patiently, startService } from './service.ts';

test('webhooks owed at kill -9, and those that the crash causes, arrive after a restart and verify', async () => {
  const receiver = await startReceiver(() => 503);
  const service = await startService({
    webhooks: { allowPrivateTargets: true, retryDelaysMs: [200, 400, 800, 1600, 3200, 6400, 12_800] },
  });
  const { secret } = await (await service.post('/v1/webhooks', { url: receiver.url })).json();
  const running = await service.submit(neverAgain(mockTask({ sleepMs: 600_000 })));
  await service.until(running, 'run.started');
  const completed = await service.complete(mockTask({ text: 'Done.' }));
  const [refused] = await receiver.received(1);
  await service.kill();

  const accepted = {};
  receiver.answer = (_, request) => {
    accepted[JSON.parse(request.body).type] = request;
    return 204;
  };
  await service.start();
  await expect.poll(() => Object.keys(accepted).sort(), patiently).toEqual(['run.completed', 'run.failed']);
  const verify = ({ body, headers }) => new Webhook(secret).verify(body, headers).data;
  expect(verify(accepted['run.completed'])).toMatchObject({
    executionId: completed.id,
    finalOutput: 'Done.',
  });
  expect(accepted['run.completed'].headers['webhook-id']).toBe(refused.headers['webhook-id']);
  expect(verify(accepted['run.failed'])).toMatchObject({
    executionId: running.id,
    error: { code: 'INTERRUPTED' },
  });
});

test('a server that is given a collector sends it the last spans as it stops', async () => {
  const collector = await startReceiver();
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.port}` };
  const service = await startService({}, { env });
  const { id } = await service.complete(mockTask({ text: 'Done.' }));
  await service.server.stop('SIGTERM');
  const [{ path, headers, body }] = collector.requests;
  expect([path, headers['content-type']]).toEqual(['/v1/traces', 'application/x-protobuf']);
  for (const text of ['harness-runtime', 'invoke_agent mock', id]) expect(body).toContain(text);
});
