import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

/** Each input names a way to fail. A turn that has begun one waits until it is stopped. */
const MODULE = `
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

const fail = (how) => () => { throw new Error(how); };
const bus = new EventEmitter().setMaxListeners(0);
let opened = 0;
Promise.reject(new Error('at import'));
(async () => { await once(bus, 'shared'); throw new Error('shared'); })();

const FAULTS = {
  timer: () => setTimeout(fail('timer')),
  handler: () => spawn('true').on('exit', fail('handler')),
  promise: () => void Promise.reject(new Error('promise')),
  host: (_, host) => void host.spawn({ command: 'no-such-program' }),
  listener: (turn) => turn.signal.addEventListener('abort', fail('listener')),
  shared: () => bus.emit('shared'),
  // The first listener for a signal decides in whose context they all run, and that is the server's.
  signal() { process.on('SIGWINCH', fail('signal')); process.kill(process.pid, 'SIGWINCH'); },
  wait() {},
};

export default {
  manifest: { id: 'own', name: 'Own', version: '1', protocolVersion: '${PROTOCOL_VERSION}', topologies: ['embedded'],
    capabilities: { 'policy.enforce': 'native', 'execution.cancel': 'native', 'conversation.continuity': 'native' } },
  open({ host }) {
    const text = 'session ' + ++opened;
    return {
      async run(turn) {
        if (turn.input === 'release') bus.emit('release');
        if (turn.input === 'late') return FAULTS.promise();
        const fault = FAULTS[turn.input];
        const released = once(bus, 'release');
        const aborted = once(turn.signal, 'abort');
        if (turn.input === 'idle') released.then(fail('idle'));
        fault?.(turn, host);
        await turn.emit({ type: 'output.text.delta', data: { messageId: 'm', text } });
        if (fault) await (turn.input === 'wait' ? released : aborted);
      },
    };
  },
};`;

/** Runs ahead of the command, and so is no provider's. */
const OTHER_CODE = `
process.on('SIGWINCH', () => {});
process.on('SIGUSR2', () => Promise.reject(new Error("no provider's")));`;

test("a module's uncaught error fails its own executions, and any other still ends the server", async () => {
  const user = await newUser();
  await user.write('etc/own.mjs', MODULE);
  await user.write('etc/broken.mjs', 'throw new Error("no licence file");');
  const config = await user.write(
    'etc/c.yaml',
    'providers:\n  own: { type: module, module: ./own.mjs }\n  broken: { type: module, module: ./broken.mjs }',
  );
  const NODE_OPTIONS = `--import=${await user.write('other.mjs', OTHER_CODE)}`;
  const server = await user.serve(['--config', config], {
    env: { HARNESS_ADMIN_KEY: 'admin', NODE_OPTIONS },
  });
  const client = createClient({ baseUrl: server.url, apiKey: 'admin' });
  const run = (input, more) => client.run({ providerId: 'own', input, ...more });
  const failedBy = (cause) => ({
    state: 'failed',
    error: { code: 'PROVIDER_ERROR', message: expect.stringMatching(`left an error uncaught: .*${cause}`) },
  });
  async function ended(id) {
    await Array.fromAsync(client.streamEvents(id));
    return client.getExecution(id);
  }
  async function begin(input) {
    const { id: conversationId } = await client.createConversation();
    const { id } = await client.startExecution({ conversationId, providerId: 'own', input });
    for await (const { type } of client.streamEvents(id)) if (type === 'output.text.delta') break;
    return id;
  }

  const bystander = await begin('wait');
  for (const how of ['timer', 'handler', 'promise']) expect(await run(how)).toMatchObject(failedBy(how));
  expect(await run('host')).toMatchObject(failedBy('no-such-program'));
  expect(await run('late')).toMatchObject(failedBy('promise'));
  const cancelled = await begin('listener');
  await client.cancelExecution(cancelled);
  expect(await ended(cancelled)).toMatchObject({ state: 'cancelled' });
  await server.printed(/"message":"listener"/);
  const { conversationId, finalOutput } = await run('idle');
  await run('release');
  expect(await ended(bystander)).toMatchObject({ state: 'succeeded' });
  await server.printed(/"message":"idle"/);
  expect([finalOutput, (await run('hi', { conversationId })).finalOutput]).toEqual([
    'session 8',
    'session 10',
  ]);

  for (const how of ['shared', 'signal']) {
    const other = await begin('wait');
    expect([await run(how), await ended(other)]).toMatchObject([failedBy(how), failedBy(how)]);
  }

  await server.printed(/no licence file.*did not load/);
  await expect(run('hi', { providerId: 'broken' })).rejects.toMatchObject({
    code: 'PROVIDER_UNAVAILABLE',
    message: expect.stringContaining('threw while it was loading'),
  });
  expect(await client.getProvider('broken')).toMatchObject({ readiness: { installed: false } });
  expect(await run('hi', { providerId: 'mock' })).toMatchObject({ state: 'succeeded' });

  expect(await server.stop('SIGUSR2')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Error: no provider's"),
  });
});
