import { expect, onTestFinished, test, vi } from 'vitest';
import { createAccess } from '../src/access/access.ts';
import { ASKS, serve, WORKS } from './access-support.ts';

test('saved settings lie over the defaults, a budget whole, and are read back at start', async () => {
  const tenantDefaults = { limits: { concurrency: 2, maxQueued: 5 }, budget: { maxCostUsd: 5 } };
  const { admin, newTenant, store, access } = await serve({ tenantDefaults });
  const { send } = await newTenant('acme');
  expect(await send('GET /v1/tenants/acme')).toMatchObject({ id: 'acme', ...tenantDefaults });
  expect((await send('GET /v1/tenants/other')).status).toBe(404);
  expect((await admin('PUT /v1/tenants/acme', { limits: { concurency: 1 } })).message).toContain(
    'concurency',
  );
  expect((await admin('PUT /v1/tenants/%00system', {})).status).toBe(400);

  await admin('PUT /v1/tenants/acme', { limits: { concurrency: 9 }, budget: { maxTokens: 0 } });
  const inForce = { limits: { concurrency: 9, maxQueued: 5 }, budget: { maxTokens: 0 } };
  expect((await admin('GET /v1/tenants')).tenants).toEqual([{ id: 'acme', ...inForce }]);
  expect(await (await createAccess({ store, tenantDefaults })).readSettings('acme')).toEqual(inForce);

  expect((await admin('DELETE /v1/tenants/acme')).status).toBe(204);
  expect(await access.readSettings('acme')).toEqual(tenantDefaults);
  expect((await send('GET /v1/runtime')).status).toBe(200);
  expect((await admin('DELETE /v1/tenants/acme')).status).toBe(404);
});

test('Retry-After is true, and a limited tenant can still deny and cancel', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const { admin, newTenant } = await serve({ tenantDefaults: { limits: { requestsPerMinute: 2 } } });
  const [acme, other] = [await newTenant('acme'), await newTenant('other')];
  const [asking, working] = [await acme.start(ASKS), await acme.start(WORKS)];
  const refused = await acme.send('GET /v1/runtime');
  expect([refused.code, refused.headers.get('retry-after')]).toEqual(['RATE_LIMITED', '30']);

  const { data: action } = await acme.until(asking, 'action.required');
  const respond = `POST /v1/executions/${asking.id}/actions/${action.id}:respond`;
  expect((await acme.send(respond, { approved: false })).status).toBe(200);
  expect((await acme.send(`POST /v1/executions/${working.id}:cancel`)).status).toBe(200);
  expect((await other.send('GET /v1/runtime')).status).toBe(200);
  for (let count = 0; count < 3; count++) expect((await admin('GET /v1/runtime')).status).toBe(200);

  vi.advanceTimersByTime(29_000);
  expect((await acme.send('GET /v1/runtime')).headers.get('retry-after')).toMatch(/^[12]$/);
  vi.advanceTimersByTime(1000);
  expect((await acme.send('GET /v1/runtime')).status).toBe(200);
  expect((await acme.send('GET /v1/runtime')).status).toBe(429);
});

test("one tenant's backlog does not hold up another's work", async () => {
  const { newTenant, runtime } = await serve({ limits: { concurrency: 2 } });
  const [busy, quiet] = [await newTenant('busy'), await newTenant('quiet')];
  const backlog = [];
  for (let count = 0; count < 8; count++) backlog.push(await busy.start(WORKS));
  const late = await quiet.start(WORKS);
  expect(runtime.status()).toMatchObject({ running: 2, queued: 7 });
  await busy.send(`POST /v1/executions/${backlog[0].id}:cancel`);
  await quiet.until(late, 'run.started');
  expect((await busy.send('GET /v1/executions?state=queued')).executions).toHaveLength(6);
});

test("a tenant's concurrency and queue bind it alone, and a raise takes effect at once", async () => {
  const { admin, newTenant } = await serve();
  const [acme, other] = [await newTenant('acme'), await newTenant('other')];
  await admin('PUT /v1/tenants/acme', { limits: { concurrency: 1, maxQueued: 1 } });
  await acme.start(WORKS);
  const waiting = await acme.start(WORKS);
  expect(await acme.start(WORKS)).toMatchObject({ status: 429, details: { limit: 'maxQueued' } });
  await other.until(await other.start(), 'run.completed');
  expect((await acme.send(`GET /v1/executions/${waiting.id}`)).state).toBe('queued');
  await admin('PUT /v1/tenants/acme', { limits: { concurrency: 2 } });
  await acme.until(waiting, 'run.started');
});
