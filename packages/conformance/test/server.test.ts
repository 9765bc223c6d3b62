import { createRuntime } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { mock } from '@harness-runtime/provider-mock';
import { createApp, listen } from '@harness-runtime/server';
import { expect, onTestFinished, test } from 'vitest';
import { formatResult, type Report, runSuite, serverSuite } from '../src/index.ts';
import { FIXTURES, KEYS, referenceServer, withCommands } from './server-reference.ts';

const notPassed = ({ results }: Report) => results.filter(({ status }) => status !== 'passed');

test('the reference server passes every case over HTTP, beside another client, and keeps only its old data', async () => {
  const { runtime, app } = referenceServer(withCommands());
  const listener = await listen(app);
  onTestFinished(() => runtime.close().then(listener.close));
  const tenants = [runtime.forTenant('one'), runtime.forTenant('two')];
  for (const tenant of tenants) {
    const { id: conversationId } = await tenant.createConversation();
    const config = { options: { script: [{ approval: { title: 'Not for the suite' } }] } };
    const { id } = await tenant.startExecution({ conversationId, providerId: 'mock', input: 'old', config });
    for await (const { type } of tenant.streamEvents(id)) if (type === 'action.required') break;
  }
  const contents = () =>
    Promise.all(
      tenants.flatMap((each) => [each.listConversations(), each.listExecutions(), each.listActions()]),
    );
  const before = await contents();

  const suite = serverSuite({ baseUrl: `${listener.url}/`, ...KEYS, ...FIXTURES });
  for (const report of await Promise.all([runSuite(suite), runSuite(suite)])) {
    expect(notPassed(report).map(formatResult)).toEqual([]);
    expect(report.passed).toBe(suite.cases.length);
  }
  expect(await contents()).toEqual(before);
});

test('a server with no keys and one execution at a time passes, and each skip gives its reason', async () => {
  const runtime = createRuntime({ providers: [mock()], limits: { concurrency: 1 } });
  onTestFinished(() => runtime.close());
  const report = await runSuite(
    serverSuite({ baseUrl: 'http://localhost', fetch: createApp(runtime).fetch }),
  );
  const secondTenant = 'no key of a second tenant was given';
  expect(notPassed(report)).toMatchObject([
    { rules: ['AUTH-1'], reason: 'no key was given' },
    { rules: ['AUTH-3'], reason: secondTenant },
    { rules: ['AUTH-4'], reason: secondTenant },
    { rules: ['IDM-6'], reason: secondTenant },
    { rules: ['MOV-3'], reason: expect.stringContaining('fork') },
    { rules: ['MOV-4'], reason: expect.stringContaining('fork') },
    { rules: ['REW-1', 'REW-2', 'REW-4'], reason: expect.stringContaining('rewind') },
    { rules: ['REW-3'], reason: expect.stringContaining('rewind') },
    ...Array(4).fill({ reason: expect.stringContaining('checks') }),
    { rules: ['WRK-1'], reason: expect.stringContaining('workspaces') },
    ...Array(3).fill({ reason: expect.stringContaining('environments') }),
    ...Array(4).fill({ reason: expect.stringContaining('endpoints') }),
  ]);
});

test('the cases for checks are skipped where the server runs no commands for the key', async () => {
  const admitCommands = () => Promise.reject(new ProtocolError('FORBIDDEN', 'There is no sandbox.'));
  const { runtime, app } = referenceServer({ ...withCommands(), admission: { admit() {}, admitCommands } });
  onTestFinished(() => runtime.close());
  const suite = serverSuite({ baseUrl: 'http://localhost', ...KEYS, fetch: app.fetch });
  expect((await runSuite(suite, { only: 'CHK-1' })).results).toMatchObject([
    { status: 'skipped', reason: 'the server runs no commands for this key' },
  ]);
});

test('a wrong key fails with what the server said', async () => {
  const { runtime, app } = referenceServer();
  onTestFinished(() => runtime.close());
  const suite = serverSuite({ baseUrl: 'http://localhost', apiKey: 'wrong', fetch: app.fetch });
  expect((await runSuite(suite, { only: 'VER-1' })).results).toMatchObject([
    { expected: 'GET /v1/runtime to answer 200', seen: expect.stringContaining('UNAUTHENTICATED') },
  ]);
});

test.each(['localhost:4310', 'ftp://localhost', 'http://me:secret@localhost', 'http://localhost/?a'])(
  'the URL %s is refused before any request',
  (baseUrl) => expect(() => serverSuite({ baseUrl })).toThrow('must be http or https'),
);
