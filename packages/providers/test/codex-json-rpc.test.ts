import { expect, test } from 'vitest';
import { JsonRpcError, type JsonRpcOptions, startJsonRpc } from '../src/shared/json-rpc.ts';
import { conversation } from './codex-support.ts';

/** Sends whatever a `say` notification holds, and reports each reply that it gets as a notification. */
const PUPPET = `
  const send = (message) => console.log(JSON.stringify(message));
  require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const message = JSON.parse(line);
    if (message.method === 'say') message.params.forEach(send);
    else if (message.method === 'exit') process.exit(3);
    else if (message.method) send({ id: message.id, ...message.params });
    else send({ method: 'got', params: message });
  });`;

async function puppet(handlers: Partial<JsonRpcOptions>) {
  const { localHost } = await conversation({}, { command: 'unused' });
  return startJsonRpc(await localHost.enter({ conversationId: 'one', providerId: 'puppet' }), {
    name: 'Puppet',
    command: { command: process.execPath, args: ['-e', PUPPET] },
    onNotification() {},
    onRequest: () => undefined,
    onNotice() {},
    ...handlers,
  });
}

test('a request gives the result, the refusal or the exit', async () => {
  const peer = await puppet({});
  expect(await peer.request('echo', { result: 7 })).toBe(7);
  const refused = peer.request('echo', { error: { code: 5, message: 'No' } });
  await expect(refused).rejects.toEqual(new JsonRpcError(5, 'No'));
  await expect(peer.request('exit')).rejects.toThrow('exited with code 3');
  await expect(peer.request('echo')).rejects.toThrow('exited with code 3');
});

test('a waiting request blocks nothing, and unknown or failing ones get errors', async () => {
  const replies: unknown[] = [];
  const notices: string[] = [];
  const slow = Promise.withResolvers<string>();
  const all = Promise.withResolvers<void>();
  const peer = await puppet({
    onRequest(method) {
      if (method === 'broken') throw new Error('Oops');
      return method === 'slow' ? slow.promise : undefined;
    },
    onNotification(_method, reply) {
      replies.push(reply);
      if (replies.length === 2) slow.resolve('late');
      if (replies.length === 3) all.resolve();
    },
    onNotice: ({ code }) => void notices.push(code),
  });
  peer.notify('say', [
    { id: 0, method: 'slow' },
    { id: 'b', method: 'new' },
    { id: 2, method: 'broken' },
    { id: 9 },
  ]);
  await all.promise;
  expect(replies).toMatchObject([
    { id: 'b', error: { code: -32601 } },
    { id: 2, error: { code: -32603, message: 'Oops' } },
    { id: 0, result: 'late' },
  ]);
  expect(notices).toEqual(['OUTPUT_SKIPPED', 'OUTPUT_SKIPPED']);
});

test('a notification is handled to its end before the next message is read', async () => {
  const order: string[] = [];
  const peer = await puppet({
    async onNotification(method) {
      order.push(`start ${method}`);
      await new Promise(setImmediate);
      order.push(`end ${method}`);
    },
  });
  peer.notify('say', [{ method: 'a' }, { method: 'b' }]);
  await peer.request('echo', { result: null });
  expect(order).toEqual(['start a', 'end a', 'start b', 'end b']);
});

test('a Codex that exits at once fails with its exit code', async () => {
  const { open } = await conversation({}, { command: 'false' });
  await expect(open()).rejects.toMatchObject({ code: 'PROVIDER_ERROR', details: { exitCode: 1 } });
});
