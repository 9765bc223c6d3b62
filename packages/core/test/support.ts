import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { onTestFinished, vi } from 'vitest';
import { createRuntime } from '../src/index.ts';

export const manifestOf = (id, capabilities = ['policy.enforce', 'output.structured']) => ({
  id,
  name: id,
  version: '1',
  protocolVersion: PROTOCOL_VERSION,
  topologies: ['embedded'],
  capabilities: Object.fromEntries(capabilities.map((name) => [name, 'native'])),
});

export const say = (turn, text, messageId = 'm') =>
  turn.emit({ type: 'output.text.delta', data: { messageId, text } });

export const shell = (command, callId = 'call') => ({
  callId,
  name: 'shell',
  kind: 'execute',
  input: { command },
});

export const aborted = (signal) =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', resolve)));

export const typesOf = (events) => events.map(({ type }) => type);

export function useFakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
}

/** A runtime with one provider, `test`, whose turns are `run`. */
export async function setUp(run, { provider, ...options } = {}) {
  const runtime = createRuntime({
    providers: [{ manifest: manifestOf('test'), open: () => ({ run }), ...provider }],
    ...options,
  });
  onTestFinished(() => runtime.close());
  const { id: conversationId } = await runtime.createConversation();
  const start = (request) =>
    runtime.startExecution({ conversationId, providerId: 'test', input: 'go', ...request });
  const finish = async ({ id }) => {
    const events = await Array.fromAsync(runtime.streamEvents(id));
    return { ...(await runtime.getExecution(id)), events };
  };
  const until = async ({ id }, type, count = 1) => {
    let seen = 0;
    for await (const event of runtime.streamEvents(id))
      if (event.type === type && ++seen === count) return event;
    throw new Error(`The execution ended without ${type}.`);
  };
  return {
    runtime,
    conversationId,
    start,
    finish,
    until,
    complete: async (request) => finish(await start(request)),
  };
}
