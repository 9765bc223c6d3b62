import { mkdir, readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findHarness } from '../src/catalogue/index.ts';
import { loginRenewer } from '../src/shared/login.ts';
import { directoryWith, SIGN_INS, tokenServer } from './login-support.ts';

async function signedIn(id, expiresAt) {
  const { file, text } = SIGN_INS[id];
  const loginDirectory = await directoryWith({ [file]: text(expiresAt, 'refresh-0') });
  const copies = [];
  const host = { writeFile: async (_path, content) => copies.push(content) };
  const session = () => loginRenewer(findHarness(id), host, { loginDirectory });
  return { vendor: await tokenServer(), stored: join(loginDirectory, file), copies, session };
}

test.for(Object.keys(SIGN_INS))('%s is renewed once for all, and no copy can renew it', async (id) => {
  const { vendor, stored, copies, session } = await signedIn(id, 0);
  await Promise.all([session(), session(), session()].map((run) => run(() => {})));
  expect(vendor.requests).toMatchObject([
    { refresh_token: 'refresh-0', client_id: expect.stringMatching(/./) },
  ]);
  expect(await readFile(stored, 'utf8')).toContain('"refresh-1"');
  expect((await stat(stored)).mode & 0o777).toBe(0o600);
  expect(copies).toEqual(Array(3).fill(expect.stringContaining(vendor.accessToken)));
  expect(copies.join()).not.toContain('refresh-');
});

test('a turn that outlasts its token is given the next one', async () => {
  const { vendor, copies, session } = await signedIn('claude-code', Date.now() + 3_600_000);
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  await session()(async () => {
    expect(vendor.requests).toEqual([]);
    vi.setSystemTime(Date.now() + 45 * 60_000);
    vi.advanceTimersToNextTimer();
    await vi.waitUntil(() => copies.length === 2, { timeout: 20_000 });
  });
  expect(copies[1]).toContain(vendor.accessToken);
  expect(vi.getTimerCount()).toBe(0);
});

test('a renewal that fails stops only a sign-in that has expired, and keeps the stored token', async () => {
  const { vendor, stored, session } = await signedIn('codex', Date.now() + 600_000);
  vendor.isDown = true;
  expect(await session()(() => 'ran')).toBe('ran');
  await writeFile(stored, SIGN_INS.codex.text(0, 'refresh-0'));
  await expect(session()(() => {})).rejects.toMatchObject({
    code: 'PROVIDER_UNAVAILABLE',
    message: expect.stringMatching(/answered 503.*harness login codex/),
  });
  vendor.isDown = false;
  expect(await session()(() => 'ran')).toBe('ran');
});

test('the lock of a process that was killed is taken over', async () => {
  const { vendor, stored, session } = await signedIn('codex', 0);
  await mkdir(`${stored}.renewing`);
  await utimes(`${stored}.renewing`, 0, 0);
  await session()(() => {});
  expect(vendor.requests).toHaveLength(1);
});
