import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import { expect, onTestFinished, test, vi } from 'vitest';
import { countChangedFiles } from '../src/changed-files.ts';
import { createClient } from '../src/index.ts';

const clientOf = (fetch) => createClient({ baseUrl: 'http://localhost/base', fetch, timeoutMs: 1000 });
const uploaded = { id: 'file_1', name: 'a.txt', mediaType: 'text/plain', bytes: 1 };
const bytes = (text) => new TextEncoder().encode(text);

test('every deployment route has its method', () => {
  expect(Object.keys(clientOf())).toEqual(expect.arrayContaining(Object.keys(DEPLOYMENT_ROUTES)));
});

test('a path is encoded by segment, and neither it nor a uri leads to another route', async () => {
  const fetch = vi.fn(() => new Response('x'));
  const client = clientOf(fetch);
  await (await client.downloadWorkspaceFile('c', 'a b/#%?\\é', { range: { start: 2 } })).text();
  const [[{ url, headers }]] = fetch.mock.calls;
  expect([url, headers.get('range')]).toEqual([
    'http://localhost/base/v1/conversations/c/files/a%20b/%23%25%3F%5C%C3%A9',
    'bytes=2-',
  ]);
  const refusal = { code: 'VALIDATION_ERROR' };
  for (const path of ['../archive', '/a', '', '\ud800'])
    await expect(client.downloadWorkspaceFile('c', path)).rejects.toMatchObject(refusal);
  await expect(
    client.downloadArtifact({ executionId: 'e', name: 'a', uri: 'https://example.com/a' }),
  ).rejects.toMatchObject(refusal);
  await expect(client.uploadFile(new Blob(['x']))).rejects.toMatchObject(refusal);
  expect(fetch).toHaveBeenCalledOnce();
});

test('a push is sent again after a lost reply, and outlasts the timeout', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pushed = { branch: 'fix', commit: 'abc' };
  const fetch = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 90_000, Response.json(pushed))));
  fetch.mockRejectedValueOnce(new Error('reset'));
  const pushing = clientOf(fetch).pushConversation('c', { branch: 'fix' });
  await vi.advanceTimersByTimeAsync(100_000);
  expect(await pushing).toEqual(pushed);
  expect(fetch).toHaveBeenCalledTimes(2);
});

test('an upload or a new profile is sent again after a refusal, and not after a lost reply', async () => {
  const fetch = vi.fn(() => Promise.reject(new Error('reset')));
  const client = clientOf(fetch);
  const file = new File(['x'], 'a.txt');
  await expect(client.uploadFile(file)).rejects.toMatchObject({ code: 'CONNECTION_FAILED' });
  await expect(client.createProfile({ providerId: 'mock' })).rejects.toMatchObject({
    code: 'CONNECTION_FAILED',
  });
  expect(fetch).toHaveBeenCalledTimes(2);

  fetch.mockResolvedValueOnce(Response.json({ code: 'RATE_LIMITED', message: 'Wait.' }, { status: 429 }));
  fetch.mockResolvedValueOnce(Response.json(uploaded));
  expect(await client.uploadFile(file)).toEqual(uploaded);
  expect(await (await fetch.mock.lastCall[0].formData()).get('file').text()).toBe('x');
});

test('a transfer may outlast the timeout, but a download that falls silent fails', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const download = async (...gaps) => {
    const pull = (body) =>
      after(gaps.shift()).then(() => (gaps.length > 0 ? body.enqueue(bytes('x')) : body.close()));
    return (await clientOf(() => new Response(new ReadableStream({ pull }))).downloadArchive('c')).text();
  };
  const outcomes = Promise.allSettled([
    clientOf(() => after(5000).then(() => Response.json(uploaded))).uploadFile(new File(['x'], 'a.txt')),
    download(900, 900, 900, 900),
    download(900, 5000),
  ]);
  await vi.advanceTimersByTimeAsync(6000);
  expect(await outcomes).toMatchObject([
    { value: uploaded },
    { value: 'xxx' },
    { reason: { code: 'CONNECTION_FAILED' } },
  ]);
});

test('changed files are counted from the headers of a patch, in any chunking', async () => {
  const patch = 'diff --git a/a b/a\n+diff --git a/x b/x\ndiff --git a/b b/b\n-x\ndiff --git a/b b/b\n+x\n';
  expect(await countChangedFiles(new Response(ReadableStream.from([...patch].map(bytes))))).toBe(2);
});

test('usage downloads as CSV', async () => {
  const fetch = vi.fn(() => new Response('calls\r\n1\r\n'));
  const csv = await clientOf(fetch).downloadUsage({ tenant: 'a b' });
  expect(await csv.text()).toBe('calls\r\n1\r\n');
  expect(Object.fromEntries(new URL(fetch.mock.calls[0][0].url).searchParams)).toEqual({
    tenant: 'a b',
    format: 'csv',
  });
});
