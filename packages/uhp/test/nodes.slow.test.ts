import { openPostgresStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { watchArrivals } from '../src/responses/arrivals.ts';
import { framesOf } from './responses-support.ts';
import { scratch, serve } from './support.ts';

test("an API node's feed shows a task of another node, and both give its session one link", async ({
  skip,
}) => {
  skip(Boolean(withoutPostgres), withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const [url, blobs] = [await postgres.createDatabase(), { directory: scratch() }];
  const worker = await serve({ store: await openPostgresStore({ url }), blobs });
  const api = await serve({ store: await openPostgresStore({ url }), blobs, role: 'api' });

  let task = Promise.resolve({});
  let last = {};
  for await (last of framesOf(await api.send('GET', '/v1/harnesses/chrn__mock/events'))) {
    if (last === ': connected')
      task = worker.ok('POST', '/v1/responses', { input: 'hi', metadata: { harness_id: 'mock' } });
    if (last.event?.type === 'response.completed') break;
  }
  expect(last.event.response).toEqual(await task);

  const path = `/v1/sessions/${last.session_id}/share`;
  const shares = await Promise.all([api, worker, api, worker].map(({ ok }) => ok('POST', path)));
  expect(new Set(shares.map(({ url }) => url)).size).toBe(1);
  expect((await api.connect().ok('GET', shares[0].url)).turns).toHaveLength(1);
});

test('a feed finds, once, an execution that another node commits behind a newer one', async () => {
  const now = Date.now();
  const created = (id, offsetMs) => ({ id, createdAt: new Date(now + offsetMs).toISOString() });
  const executions = [created('old', -60_000)];
  const runtime = { listExecutions: async () => ({ executions: [...executions], nextCursor: null }) };
  const arrivals = await watchArrivals({ call: { runtime }, context: { store: { cluster: {} } } });
  const look = async () => (await arrivals()).map(({ id }) => id);
  executions.unshift(created('newer', 61_000));
  expect(await look()).toEqual(['newer']);
  executions.splice(1, 0, created('late', 60_000));
  expect([await look(), await look()]).toEqual([['late'], []]);
});
