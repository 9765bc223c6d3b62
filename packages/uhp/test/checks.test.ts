import { expect, test } from 'vitest';
import { servePlayer, textOf } from './responses-support.ts';

const policy = { default: 'allow' };
const SECOND_TIME = 'test -e tried || { touch tried; echo not yet; exit 1; }';

test('the turns of a checked task are one response, the same when it is streamed', async () => {
  const { run, profile, replay } = await servePlayer();
  const response = await run(
    'Done.',
    await profile({ policy, check: { command: SECOND_TIME, maxAttempts: 2 } }),
  );
  expect(response).toMatchObject({
    status: 'completed',
    metadata: { harness_check: { passed: true, attempts: 2 } },
  });
  expect(textOf(response)).toMatch(/^Done\.\|Your work was checked.*\nnot yet/s);
  expect((await replay(response.id)).at(-1).response).toEqual(response);

  expect(await run('Done.', await profile({ policy, check: { command: 'exit 3' } }))).toMatchObject({
    status: 'failed',
    error: { code: 'harness_error', detail: { reason: 'check_failed', exitCode: 3 } },
    metadata: { harness_check: { passed: false, attempts: 1 } },
  });
});

test('a profile that is saved through UHP keeps its check and its environment', async () => {
  const { native, ok } = await servePlayer();
  await native.saveEnvironment('node', { setup: ['true'] });
  const kept = { environmentId: 'node', config: { policy, check: { command: 'npm test', maxAttempts: 2 } } };
  const { id } = await native.createProfile({ providerId: 'player', ...kept });
  const [harness] = (await ok('GET', '/v1/harnesses')).harnesses.filter((each) =>
    each.id.includes(id.split('_').at(-1)),
  );
  await ok('PUT', `/v1/harnesses/${harness.id}`, { base: 'player', name: 'Renamed' });
  expect(await native.getProfile(id)).toMatchObject({ name: 'Renamed', ...kept });
});
