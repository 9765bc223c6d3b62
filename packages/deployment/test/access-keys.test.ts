import { once } from 'node:events';
import { request } from 'node:http';
import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { loopbackOnly } from '@harness-runtime/server';
import { expect, test, vi } from 'vitest';
import { ADMIN, serve, WORKS } from './access-support.ts';

test('a secret is shown once, and neither stored nor logged', async () => {
  const { admin, as, newTenant, store, logged } = await serve();
  const { secret, keyId, send } = await newTenant('acme');
  expect((await send('GET /v1/conversations')).status).toBe(200);
  const { keys } = await admin('GET /v1/keys');
  expect(keys).toEqual([
    { id: keyId, tenant: 'acme', name: 'backend', admin: false, createdAt: expect.any(String) },
  ]);
  const stored = await store.listDocuments(SYSTEM_TENANT, 'keys', { limit: 10 });
  expect(JSON.stringify([stored, logged])).toContain(keyId);
  expect(JSON.stringify([stored, logged])).not.toContain(secret.slice(-64));

  for (const wrong of [secret.slice(0, -64) + '0'.repeat(64), secret.slice(0, -1), keyId, 'hrk_'])
    expect((await as(wrong)('GET /v1/conversations')).status).toBe(401);
  for (const key of [secret, ADMIN])
    expect((await as()(`GET /v1/conversations?token=${key}`)).message).toContain('never accepted in a URL');
});

test('only an admin key may leave out its tenant', async () => {
  const { admin, as } = await serve();
  for (const tenant of [undefined, '', SYSTEM_TENANT, 'two words']) {
    expect(await admin('POST /v1/keys', { tenant, name: 'n' })).toMatchObject({
      status: 400,
      message: expect.stringContaining('tenant'),
    });
  }
  const { secret, tenant } = await admin('POST /v1/keys', { name: 'n', admin: true });
  expect(tenant).toBe('default');
  expect((await as(secret)('GET /v1/keys')).status).toBe(200);
});

test('revoking a key ends it, its tokens and their streams, and nothing else', async () => {
  const { admin, as, newTenant, follow } = await serve();
  const [revoked, kept] = [await newTenant('acme'), await newTenant('acme')];
  const execution = await revoked.start(WORKS);
  const { token } = await revoked.mint(execution.conversationId, ['read']);
  const [byKey, byToken, other] = await Promise.all(
    [revoked.secret, token, kept.secret].map((secret) => follow(execution, { secret })),
  );
  expect([byKey.status, byToken.status]).toEqual([200, 200]);

  expect((await admin(`DELETE /v1/keys/${revoked.keyId}`)).status).toBe(204);
  for (const stream of [byKey, byToken]) expect(await stream.text()).not.toContain('run.cancelled');
  for (const secret of [revoked.secret, token])
    expect((await as(secret)(`GET /v1/executions/${execution.id}`)).status).toBe(401);
  await kept.send(`POST /v1/executions/${execution.id}:cancel`);
  expect(await other.text()).toContain('run.cancelled');

  const { keys } = await admin('GET /v1/keys');
  expect(keys.map(({ revokedAt }) => Boolean(revokedAt))).toEqual([false, true]);
  expect((await admin(`DELETE /v1/keys/${revoked.keyId}`)).status).toBe(204);
  expect((await admin('GET /v1/keys')).keys).toEqual(keys);
  expect((await admin('DELETE /v1/keys/key_none')).status).toBe(404);
});

test('a request whose body arrives after the revocation is refused', async () => {
  const { url, admin, newTenant, store } = await serve();
  const { secret, keyId } = await newTenant('acme');
  const read = vi.spyOn(store, 'getDocument');
  const slow = request(`${url}/v1/conversations`, {
    method: 'POST',
    headers: { authorization: `Bearer ${secret}` },
  });
  slow.write('{');
  await vi.waitFor(() => expect(read).toHaveResolved());
  await admin(`DELETE /v1/keys/${keyId}`);
  const [response] = await once(slow.end('}'), 'response');
  expect(response.resume().statusCode).toBe(401);
});

test('a hook is asked only about what is not ours, and its callers get limits and tokens', async () => {
  const authenticate = vi.fn(({ headers }) => {
    if (headers.get('authorization') === 'Bearer session')
      return { tenant: 'org|7', admin: false, id: 'user-1' };
    throw new ProtocolError('UNAUTHENTICATED', 'Sign in.');
  });
  const { as, admin } = await serve({ authenticate });
  await admin('PUT /v1/tenants/org%7C7', { limits: { requestsPerMinute: 3 } });
  for (const ours of ['hrk_wrong', 'hrt_wrong']) expect((await as(ours)('GET /v1/runtime')).status).toBe(401);
  expect(authenticate).not.toHaveBeenCalled();
  expect((await as()('GET /v1/runtime')).message).toBe('Sign in.');

  const user = as('session');
  const { id } = await user('POST /v1/conversations');
  const { token } = await user(`POST /v1/conversations/${id}/tokens`, { scopes: ['read'], ttlSeconds: 60 });
  expect((await as(token)(`GET /v1/conversations/${id}`)).status).toBe(200);
  expect((await user('GET /v1/runtime')).status).toBe(429);
});

test.each([[''], [SYSTEM_TENANT], [undefined], [{ tenant: SYSTEM_TENANT, admin: true }], [{ admin: true }]])(
  'a hook that gives %j admits nobody, and the log says why',
  async (identity) => {
    const { as, logged } = await serve({ authenticate: () => identity });
    expect((await as()('GET /v1/profiles')).status).toBe(500);
    expect(logged.find(({ err }) => err).err.message).toContain('hook must give a tenant');
  },
);

test('with no authentication, a browser token is still held to its scopes', async () => {
  const { as } = await serve({ adminKey: undefined, authenticate: loopbackOnly() });
  const { id } = await as()('POST /v1/conversations');
  const { token } = await as()(`POST /v1/conversations/${id}/tokens`, { scopes: ['read'], ttlSeconds: 60 });
  const page = as(token, { origin: 'https://app.example' });
  expect((await page(`GET /v1/conversations/${id}`)).status).toBe(200);
  expect((await page(`DELETE /v1/conversations/${id}`)).status).toBe(403);
});
