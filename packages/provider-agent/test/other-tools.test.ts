import { openSandbox } from '@harness-runtime/host';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { call, serve, setUp } from './support.ts';

const { sandbox } = await openSandbox();

test('the shell bounds output and time, keeps background work, and outlives its worker', async () => {
  const { run } = await setUp({ env: { GREETING: 'hello' } });
  const { calls, outputs, all } = await run([
    { run: 'seq 1 200000' },
    call('shell', { command: 'sleep 600', timeout: 1 }),
    { run: 'sleep 600 & echo $! > pid' },
    { run: 'kill -0 $(cat pid) && cat' },
    { run: 'kill $PPID' },
    { run: 'echo $GREETING' },
  ]);
  expect(calls.map(({ status }) => status === 'succeeded')).toEqual([true, false, true, true, false, true]);
  expect(outputs[0]).toMatch(/^1\n2\n.*characters are left out.*\n200000\n$/s);
  expect(outputs[0].length).toBeLessThan(30_100);
  expect(all('tool.output.delta')[0].text).toMatch(/^1\n/);
  expect([outputs[1], outputs[5]]).toEqual(['[It was stopped at its time limit of 1 ms.]', 'hello\n']);
});

test('fetch gives a page as text, and leaves a redirect to the policy', async () => {
  const seen = [];
  const url = await serve(({ url: path }, response) => {
    seen.push(path);
    if (path === '/moved') response.writeHead(302, { location: '/elsewhere' }).end();
    else if (path === '/huge') response.end('x'.repeat(3 * 2 ** 20));
    else if (path === '/tangled')
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<b>'.repeat(250_000) + '</i>'.repeat(250_000));
    else if (path === '/missing') response.writeHead(404).end('Gone');
    else response.writeHead(200, { 'content-type': 'text/html' }).end('<script>x()</script><p>a &amp; b</p>');
  });
  const { run } = await setUp({ network: 'open' });
  const paths = ['/page', '/moved', '/huge', '/tangled', '/missing'];
  const { calls } = await run([
    ...paths.map((path) => call('fetch', { url: url + path })),
    call('fetch', { url: 'a.txt' }),
  ]);
  expect(calls).toMatchObject([
    { kind: 'fetch', input: { url: `${url}/page` }, status: 'succeeded', output: 'a & b' },
    { output: expect.stringContaining(`redirects to ${url}/elsewhere`) },
    { status: 'failed', output: expect.stringContaining('over the limit') },
    { status: 'failed', output: expect.stringContaining('too intricate') },
    { status: 'failed', output: 'Status 404.\nGone' },
    { status: 'failed', output: expect.stringContaining('http://') },
  ]);
  expect(seen).toEqual(paths);
});

test("the sandbox's files and network rule hold for the file tools and fetch", async ({ skip }) => {
  skip(!sandbox, 'This machine has no working sandbox.');
  const [listed, unlisted] = await Promise.all(
    [1, 2].map(() => serve((_, response) => response.end('reached'))),
  );
  const { run, write, read } = await setUp({ network: [new URL(listed).host] });
  await write('../secret', 'private');
  const { calls } = await run([
    call('fetch', { url: listed }),
    call('fetch', { url: unlisted }),
    call('read', { path: '../secret' }),
    call('write', { path: '../secret', content: 'changed' }),
  ]);
  expect(calls.slice(0, 3)).toMatchObject([
    { output: 'reached' },
    { status: 'failed' },
    { status: 'failed' },
  ]);
  expect(await read('../secret')).toBe('private');
});

test('a plan and a question need no approval', async () => {
  const { run } = await setUp();
  const { all, finalOutput } = await run(
    [{ plan: ['Look', 'Fix'] }, { ask: { question: 'Which?', options: ['a'] } }, { say: '{{result}}' }],
    { respond: () => ({ approved: false }) },
  );
  const steps = [
    { text: 'Look', status: 'in_progress' },
    { text: 'Fix', status: 'pending' },
  ];
  expect(all('plan.updated')).toEqual([{ steps }]);
  expect(all('action.required').map(({ kind }) => kind)).toEqual(['input']);
  expect(finalOutput).toBe('The user gave no answer.');
});

test("a subagent's approvals surface, its usage counts, and it nests only twice", async () => {
  const { run, read } = await setUp();
  const delegate = (...steps) => [call('subagent', { prompt: script(...steps) }), { say: '{{result}}' }];
  const innermost = [
    call('subagent', { prompt: 'Deeper.' }),
    { run: 'echo deep > a.txt' },
    { say: 'Report.' },
  ];
  const { calls, all, finalOutput, usage } = await run(delegate(...delegate(...innermost)), {
    respond: () => ({ approved: true }),
  });
  expect(calls).toMatchObject([
    { name: 'subagent', status: 'succeeded' },
    { name: 'subagent', status: 'succeeded', parentCallId: calls[0].callId },
    { name: 'subagent', status: 'failed', parentCallId: calls[1].callId },
    { name: 'shell', status: 'succeeded', parentCallId: calls[1].callId },
  ]);
  expect(all('action.required').map(({ payload }) => payload.name)).toEqual([
    'subagent',
    'subagent',
    'shell',
  ]);
  expect([await read('a.txt'), finalOutput, usage.inputTokens]).toEqual(['deep\n', 'Report.', 700]);
});
