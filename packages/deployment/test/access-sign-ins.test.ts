import { SYSTEM_TENANT } from '@harness-runtime/core/internal';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ADMIN, serve, WORKS } from './access-support.ts';

async function signIn({ as }, key, headers = {}) {
  const { secret } = await as(key)('POST /v1/sign-in/links');
  const reply = await as(undefined, headers)('POST /v1/sign-in', { secret });
  const setCookie = reply.headers.get('set-cookie');
  const cookie = setCookie.split(';')[0];
  return { ...reply, secret, setCookie, cookie, send: as(reply.pageKey, { cookie }) };
}

function moveClock(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

test('a link signs one browser in, as the key that made it, and no secret is logged or stored', async () => {
  const server = await serve();
  const acme = await server.newTenant('acme');
  const browser = await signIn(server, acme.secret);
  expect(browser.setCookie).toMatch(/; HttpOnly; SameSite=Strict$/);
  expect((await browser.send('GET /v1/sign-in')).caller).toEqual({
    tenant: 'acme',
    admin: false,
    via: 'sign-in',
  });
  expect((await browser.send('GET /v1/keys')).status).toBe(403);

  const { secret } = await browser.send('POST /v1/sign-in/links');
  const tries = await Promise.all([1, 2, 3].map(() => server.as()('POST /v1/sign-in', { secret })));
  expect(tries.map(({ status }) => status).sort()).toEqual([201, 401, 401]);

  const { values } = await server.store.listDocuments(SYSTEM_TENANT, 'sign-ins', { limit: 10 });
  expect(values).toHaveLength(2);
  for (const hidden of [secret, browser.pageKey, browser.cookie.split('=')[1]])
    expect(JSON.stringify([server.logged, values])).not.toContain(hidden);
});

test.each([
  { 'x-forwarded-proto': 'https' },
  { origin: 'https://agents.example', 'sec-fetch-site': 'same-origin' },
])('the cookie is Secure behind TLS: %o', async (headers) => {
  expect((await signIn(await serve(), ADMIN, headers)).setCookie).toMatch(/; Secure$/);
});

test('the cookie and the page key are worthless apart, and together on another origin', async () => {
  const server = await serve();
  const [{ cookie, pageKey }, other] = [await signIn(server, ADMIN), await signIn(server, ADMIN)];
  const statusOf = async (key, headers) => (await server.as(key, headers)('POST /v1/conversations')).status;
  expect(await statusOf(undefined, { cookie })).toBe(401);
  expect(await statusOf(cookie.split('=')[1], { cookie })).toBe(401);
  expect(await statusOf(pageKey, {})).toBe(401);
  expect(await statusOf(other.pageKey, { cookie })).toBe(401);

  const { secret } = await server.admin('POST /v1/sign-in/links');
  for (const from of [
    { 'sec-fetch-site': 'same-site' },
    { 'sec-fetch-site': 'cross-site' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
  ]) {
    expect(await statusOf(pageKey, { cookie, ...from })).toBe(403);
    expect((await server.as(undefined, from)('POST /v1/sign-in', { secret })).status).toBe(403);
  }
  expect(await statusOf(pageKey, { cookie: `${cookie}-planted; ${cookie}`, origin: server.url })).toBe(201);
});

test.each(['signing out', 'revoking its key'])('%s ends a sign-in and its streams', async (way) => {
  const server = await serve();
  const acme = await server.newTenant('acme');
  const { send, cookie, pageKey } = await signIn(server, acme.secret);
  const { secret } = await acme.send('POST /v1/sign-in/links');
  const { id } = await acme.start(WORKS);
  const stream = await fetch(`${server.url}/v1/executions/${id}/events`, {
    headers: { accept: 'text/event-stream', authorization: `Bearer ${pageKey}`, cookie },
  });
  const signsOut = way === 'signing out';
  await (signsOut ? send('DELETE /v1/sign-in') : server.admin(`DELETE /v1/keys/${acme.keyId}`));
  expect(await stream.text()).toContain('run.queued');
  expect((await send('GET /v1/conversations')).status).toBe(401);
  expect((await send('GET /v1/sign-in')).caller).toBeUndefined();
  expect((await server.as()('POST /v1/sign-in', { secret })).status).toBe(signsOut ? 201 : 401);
});

test("a sign-in ends when the operator's key changes", async () => {
  const server = await serve();
  const { cookie, pageKey } = await signIn(server, ADMIN);
  const statusUnder = async (adminKey) => {
    const { as, url } = await serve({ store: { ...server.store, close: async () => {} }, adminKey });
    const renamed = cookie.replace(new URL(server.url).port, new URL(url).port);
    return (await as(pageKey, { cookie: renamed })('GET /v1/keys')).status;
  };
  expect([await statusUnder(ADMIN), await statusUnder('another-key')]).toEqual([200, 401]);
});

test('links end after 15 minutes or 20 newer ones, and sign-ins after 30 days', async () => {
  const server = await serve();
  const browser = await signIn(server, ADMIN);
  const links = await Promise.all(Array.from({ length: 21 }, () => server.access.createOperatorLink()));
  const use = async (index) =>
    (await server.as()('POST /v1/sign-in', { secret: links[index].secret })).status;
  expect([await use(0), await use(1)]).toEqual([401, 201]);
  moveClock(15 * 60_000);
  expect([await use(2), (await browser.send('GET /v1/keys')).status]).toEqual([401, 200]);
  moveClock(30 * 86_400_000);
  expect((await browser.send('GET /v1/keys')).status).toBe(401);
});

test("a caller of the application's own authentication is known, and gets no link", async () => {
  const send = (await serve({ authenticate: () => 'acme' })).as();
  expect((await send('GET /v1/sign-in')).caller).toEqual({ tenant: 'acme', admin: false, via: 'other' });
  expect((await send('POST /v1/sign-in/links')).status).toBe(403);
});
