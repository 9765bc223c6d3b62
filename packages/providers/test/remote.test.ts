import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { mockDriver, providerSuite, registerSuite } from '@harness-runtime/conformance';
import { mock } from '@harness-runtime/provider-mock';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { remote } from '../src/remote/index.ts';
import { remoteManifest } from '../src/remote/manifest.ts';
import { manifestOf } from '../src/shared/manifest.ts';
import { chatWith, hostForFile, KEY, serve } from './transport-support.ts';

/** Replies with all that its session was told. It cannot be governed. */
const parrot = {
  manifest: manifestOf(
    'parrot',
    'Parrot',
    { 'conversation.continuity': 'native', 'usage.tokens': 'native', 'extension.mcp': 'native' },
    'embedded',
  ),
  open() {
    const heard = [];
    return {
      async run({ prompt, emit }) {
        heard.push(prompt);
        await emit({ type: 'output.text.done', data: { messageId: 'reply', text: heard.join('|') } });
        await emit({ type: 'usage.updated', data: { inputTokens: heard.length, outputTokens: 1 } });
      },
    };
  },
};

/** Replies with its settings, and with the first steer, for which it waits. */
const listener = {
  manifest: manifestOf(
    'listener',
    'Listener',
    { 'execution.steer': 'native', 'execution.plan': 'native', 'model.effort': 'native' },
    'embedded',
  ),
  open: ({ config }) => ({
    async run({ emit, onSteer }) {
      const say = (messageId, text) => emit({ type: 'output.text.done', data: { messageId, text } });
      await say('settings', `${config.mode} ${config.effort}`);
      const steer = await new Promise(onSteer);
      steer.markDelivered();
      await say('reply', steer.text);
    },
  }),
};

const host = await hostForFile();
const far = await serve([mock(), parrot, listener], undefined, afterAll);
const remoteTo = (providerId, more = {}) =>
  remote({ id: 'far', url: far.url, apiKey: KEY, providerId, ...more });
const play = (...script) => ({ options: { script } });
const newest = async () => (await far.client.listExecutions({ limit: 1 })).executions[0];

// The suite admits simulated tool calls only for an embedded provider, as the mock is on its own server.
const provider = await remoteTo('mock');
// The runtime goes on with no remote provider after a restart, and would with an embedded one.
const capabilities = { ...provider.manifest.capabilities, 'execution.resume': 'unsupported' };
const seenFromThere = {
  ...provider,
  manifest: { ...provider.manifest, capabilities, topologies: ['embedded'] },
};
const suite = providerSuite({ provider: seenFromThere, driver: mockDriver });
// A steer that comes too late for the far execution gets one of its own, in which the mock would play its script again.
// The built-in agent's tests run that case through a remote provider.
const cases = suite.cases.filter(({ rules }) => !rules.includes('PRV-46'));
registerSuite({ ...suite, cases }, { describe, test, afterAll });

/** A way to the far server that loses each reply for which `cuts` says true, after half of its bytes. */
async function lossyLink(cuts) {
  const sockets = new Set();
  const server = createServer((near) => {
    const onward = connect(Number(new URL(far.url).port), '127.0.0.1');
    for (const socket of [near, onward]) sockets.add(socket.on('error', () => {}));
    near.pipe(onward);
    onward.on('data', (bytes) => {
      if (!cuts(String(bytes))) return near.write(bytes);
      near.end(bytes.subarray(0, bytes.length / 2));
      onward.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

test('a check is refused, since the files are on the other server', async () => {
  const { send } = await chatWith(await remoteTo('mock'), host);
  await expect(send('Go.', { check: { command: 'true' } })).rejects.toMatchObject({
    message: expect.stringContaining('another machine'),
    details: { setting: 'config.check' },
  });
});

test('the manifest holds only what passes through', async () => {
  const { manifest } = await remoteTo('parrot');
  expect(manifest.topologies).toEqual(['remote']);
  expect(manifest.capabilities).toEqual({
    'conversation.continuity': 'native',
    'execution.steer': 'emulated',
    'usage.tokens': 'native',
  });
});

test('a server that has no steering gets added input as a turn, unless it may be a terminal', async () => {
  const steeringOf = async (theirs) => {
    const { client } = await serve([{ ...provider, manifest: remoteManifest('far', theirs) }]);
    return (await client.getCapabilities()).providers[0].capabilities['execution.steer'];
  };
  const theirs = [parrot.manifest, manifestOf('terminal', 'Terminal', {}), undefined];
  expect(await Promise.all(theirs.map(steeringOf))).toEqual(['emulated', 'unsupported', 'unsupported']);
});

test('the mode, the effort and a steer reach the running execution there, once though a reply is lost', async () => {
  const toCut = ['"delivered":false'];
  const url = await lossyLink((reply) => toCut.length > 0 && reply.includes(toCut[0]) && toCut.shift());
  const { send, client } = await chatWith(await remoteTo('listener', { url }));
  const { all, steers } = await send(
    'Go.',
    { mode: 'plan', effort: 'low' },
    ({ type, executionId, data }) => {
      if (type === 'output.text.done' && data.messageId === 'settings')
        return client.steerExecution(executionId, { input: '/more' });
    },
  );
  expect(all('output.text.done').map(({ text }) => text)).toEqual([
    'plan low',
    'The user added this to the task:\n\n/more',
  ]);
  expect([steers, (await newest()).steers]).toMatchObject([[{ delivered: true }], [{ delivered: true }]]);
});

test("the application's tools are judged here alone, and a harness's tool of the same name still asks", async () => {
  const { send, client } = await chatWith(provider);
  const tools = ['lookup', 'refund'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  const script = play(
    { call: { name: 'lookup' } },
    { call: { name: 'refund' } },
    { tool: { name: 'lookup' } },
  );
  const policy = { default: 'ask', rules: [{ match: 'refund', decision: 'deny' }] };
  const { all } = await send('Go.', { ...script, tools, policy }, ({ type, executionId, data }) => {
    if (type !== 'action.required') return;
    const response = data.kind === 'tool' ? { result: { order: 7 } } : { approved: true };
    return client.respondToAction(executionId, data.id, response);
  });
  expect(all('action.required').map(({ kind }) => kind)).toEqual(['tool', 'approval']);
  expect(all('tool.started')).toHaveLength(3);
  expect(all('tool.completed')).toMatchObject([
    { status: 'succeeded', output: '{"order":7}' },
    { status: 'denied' },
    { status: 'succeeded' },
  ]);
});

test('a changed command runs there, and a changed path must be asked about anew', async () => {
  const { send, client } = await chatWith(provider);
  const script = play(
    { tool: { name: 'shell', kind: 'execute', input: { command: 'ls a' } } },
    { tool: { name: 'write', kind: 'edit', input: { path: 'a' } } },
  );
  await send('Go.', { ...script, policy: { default: 'ask' } }, ({ type, executionId, data }) => {
    if (type !== 'action.required') return;
    const input = data.payload.kind === 'edit' ? { path: 'b' } : { command: 'ls b' };
    return client.respondToAction(executionId, data.id, { approved: true, input });
  });
  const { events } = await far.client.listEvents((await newest()).id);
  expect(events.filter(({ type }) => type === 'action.responded').map(({ data }) => data)).toMatchObject([
    { approved: true, input: { command: 'ls b' } },
    { approved: false, reason: expect.stringContaining('{"path":"b"}') },
  ]);
});

test('turns go to one conversation there, and to a new one with the log once that is deleted', async () => {
  const { send } = await chatWith(await remoteTo('parrot'));
  await send('one');
  expect(await send('two')).toMatchObject({ finalOutput: 'one|two', usage: { inputTokens: 2 }, notices: [] });
  await far.client.deleteConversation((await newest()).conversationId);
  const { finalOutput, notices } = await send('three');
  expect(finalOutput).toMatch(/> two.*three$/s);
  expect(notices).toEqual(['CONTEXT_RESTATED']);
});

test('deleting a conversation deletes the one there, if that is not gone already', async () => {
  const provider = await remoteTo('parrot');
  const { send, client } = await chatWith(provider);
  const { conversationId } = await send('one');
  const there = (await newest()).conversationId;
  await client.deleteConversation(conversationId);
  await expect(far.client.getConversation(there)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(provider.forget(there)).resolves.toBeUndefined();
  const refused = await remoteTo('parrot', { apiKey: 'wrong' });
  await expect(refused.forget(there)).rejects.toMatchObject({ code: 'PROVIDER_UNAVAILABLE' });
});

test('the local policy holds for a read, which the other server would allow unasked', async () => {
  const { send } = await chatWith(provider);
  const read = (path) => ({ tool: { name: 'read', kind: 'read', input: { path } } });
  const policy = { default: 'ask', rules: [{ match: '.env', decision: 'deny' }] };
  const { all } = await send('Go.', { ...play(read('.env'), read('a.txt')), policy });
  expect(all('tool.completed').map(({ status }) => status)).toEqual(['denied', 'succeeded']);
});

test('a cancel here ends the execution there, and one there fails it here', async () => {
  const { send, client } = await chatWith(provider);
  const slow = play({ text: 'Begun.' }, { sleepMs: 600_000 });
  await send(
    'Go.',
    slow,
    (event) => event.type === 'output.text.done' && client.cancelExecution(event.executionId),
  );
  expect((await newest()).state).toBe('cancelled');
  const cancelThere = async ({ type }) =>
    type === 'output.text.done' && far.client.cancelExecution((await newest()).id);
  expect((await send('Go.', slow, cancelThere)).error.message).toContain(`cancelled on ${far.url}`);
});

test('lost replies and cut streams leave one execution, with no gap or repeat', async () => {
  const toCut = ['202 Accepted', '"text":"b"', 'action.required', '"text":"d"'];
  const url = await lossyLink((reply) => toCut.length > 0 && reply.includes(toCut[0]) && toCut.shift());
  const { send, client } = await chatWith(await remoteTo('mock', { url }));
  const script = play({ text: 'a' }, { text: 'b' }, { input: { title: 'Next?' } }, { text: 'd' });
  const { state, all } = await send('Go.', script, ({ type, executionId, data }) => {
    if (type === 'action.required') return client.respondToAction(executionId, data.id, { value: 'c' });
  });
  expect([state, toCut]).toEqual(['succeeded', []]);
  expect(all('output.text.delta').map(({ text }) => text)).toEqual(['a', 'b', 'c', 'd']);
  const { conversationId } = await newest();
  expect((await far.client.listExecutions({ conversationId })).executions).toHaveLength(1);
});

test('a server that is down at the start says so in readiness, and serves once it is up', async () => {
  let isDown = true;
  const url = await lossyLink(() => isDown);
  const { send, client } = await chatWith(await remoteTo('mock', { url }));
  const { readiness, metadata } = await client.getProvider('far');
  expect([readiness.installed, metadata]).toEqual([false, { assumed: true }]);
  await expect(send('Hello.')).rejects.toThrow(`${url}, where no Harness Runtime answers`);
  isDown = false;
  expect((await send('Hello.', { policy: { default: 'deny' } })).finalOutput).toBe('Hello.');
});

test('a wrong key, provider or setting is named', async () => {
  const send = async (provider, config) => (await chatWith(await provider)).send('Hello.', config);
  await expect(send(remoteTo('mock', { apiKey: 'wrong' }))).rejects.toThrow('refused the key');
  await expect(send(remoteTo('absent'))).rejects.toThrow('has no provider absent');
  expect((await send(remoteTo('parrot'), { model: 'large' })).error.message).toContain('config.model');
});

test('work that was left running there is cancelled by the next turn', async () => {
  const { send } = await chatWith(provider);
  await send('One.');
  const { conversationId } = await newest();
  const config = play({ sleepMs: 600_000 });
  const left = await far.client.startExecution({ conversationId, providerId: 'mock', input: 'Go.', config });
  expect((await send('Two.')).finalOutput).toBe('Two.');
  expect((await far.client.getExecution(left.id)).state).toBe('cancelled');
});
