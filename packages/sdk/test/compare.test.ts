import { createRuntime } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { createApp } from '@harness-runtime/server';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../src/index.ts';
import { task } from './support.ts';

/** Its workspaces are empty, and it serves no patches. */
function setUp() {
  const forks = [];
  const files = {
    limits: {},
    createWorkspace: async () => undefined,
    forkWorkspace: async (id, source) => void forks.push({ id, ...source }),
    acceptInput: async (_tenant, _execution, input) => input,
    beginExecution: async () => ({ attachments: [], baseline: Promise.resolve() }),
    endExecution: async () => ({ artifacts: [] }),
    removeConversation: async () => {},
  };
  const runtime = createRuntime({ providers: [mock()], files });
  onTestFinished(() => runtime.close());
  return { forks, client: createClient({ baseUrl: 'http://localhost', fetch: createApp(runtime).fetch }) };
}

const playing = (...script) => ({ providerId: 'mock', config: task(...script).config });
const asking = playing({ approval: { title: 'May I?' } });

test('candidates run at once from one snapshot, and one that goes wrong loses no other', async () => {
  const { client, forks } = setUp();
  const bothAsk = Promise.withResolvers();
  const askers = [];
  const rows = await client.compare({
    workspace: { path: '/srv/repo' },
    input: 'go',
    candidates: [
      asking,
      { ...asking, label: 'buggy' },
      playing({ fail: { code: 'MODEL_AUTH', message: 'No.' } }),
      { providerId: 'absent' },
    ],
    async onApproval(_action, { label }) {
      if (askers.push(label) === 2) bothAsk.resolve();
      await bothAsk.promise;
      if (label === 'buggy') throw new Error('A bug.');
      return true;
    },
  });

  expect(rows).toMatchObject([
    { label: 'mock', outcome: 'succeeded', durationMs: expect.any(Number) },
    { label: 'buggy', outcome: 'unknown', error: { message: 'A bug.' } },
    { label: 'mock-2', outcome: 'failed', error: { code: 'MODEL_AUTH' }, toolCalls: 0 },
    { label: 'absent', outcome: 'refused', error: { code: 'PROVIDER_NOT_FOUND' } },
  ]);
  expect(rows[0]).not.toHaveProperty('changedFiles');
  expect(Object.keys(rows[3])).toEqual(['label', 'outcome', 'error', 'artifacts']);
  expect(forks.slice(1).map(({ conversationId }) => conversationId)).toEqual(Array(3).fill(forks[0].id));
  expect((await client.listConversations()).conversations).toHaveLength(3);
});

test('a given conversation is forked at one execution and kept, and a signal cancels every candidate', async () => {
  const { client, forks } = setUp();
  const { id: executionId, conversationId } = await client.run(task({ text: 'First.' }));
  const stop = new AbortController();
  const waiting = playing({ sleepMs: 600_000 });
  const rows = await client.compare({
    conversationId,
    input: 'go',
    candidates: [waiting, waiting],
    signal: stop.signal,
    onEvent: () => stop.abort(),
  });
  expect(rows.map(({ outcome }) => outcome)).toEqual(['cancelled', 'cancelled']);
  expect(forks).toMatchObject([
    { conversationId, executionId },
    { conversationId, executionId },
  ]);
  expect((await client.listExecutions({ conversationId })).executions).toHaveLength(1);
});

test('every candidate can call the tools', async () => {
  const candidates = [1, 2].map((n) => playing({ call: { name: 'double', input: { n } } }));
  const tools = { double: { inputSchema: { type: 'object' }, handler: ({ n }) => n * 2 } };
  const rows = await setUp().client.compare({ input: 'go', candidates, tools });
  expect(rows.map(({ execution }) => execution.finalOutput)).toEqual(['2', '4']);
});
