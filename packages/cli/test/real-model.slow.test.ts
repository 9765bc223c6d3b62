import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { createClient } from '@harness-runtime/sdk';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { findHarness } from '../src/harnesses.ts';
import {
  afterTheCall,
  endlessly,
  forceCall,
  startLlamaServer,
  startSteering,
  WHY_NO_LLAMA,
  WINDOW,
} from './llama-server.ts';
import { CACHE_DIR, newUser } from './support.ts';

vi.setConfig({ testTimeout: 900_000 });

const TOO_LONG = 'word '.repeat(2 * WINDOW);
const WRITE_HELLO = forceCall('write', { path: { const: 'hello.txt' }, content: { enum: ['hello', 'hi'] } });

const llama = WHY_NO_LLAMA ? undefined : await startLlamaServer();
beforeEach(({ skip }) => skip(Boolean(WHY_NO_LLAMA), WHY_NO_LLAMA));
afterAll(() => llama?.close());

async function userOfModel(providers = {}) {
  const user = await newUser();
  const model = await startSteering(llama.url);
  onTestFinished(model.close);
  const isNamed = Object.values(providers).some(({ endpoint }) => endpoint);
  const endpoints = isNamed ? { local: { api: 'openai-chat', baseUrl: model.baseUrl } } : undefined;
  const HARNESS_CONFIG = await user.write('c.yaml', JSON.stringify({ providers, endpoints }));
  Object.assign(user.env, { OPENAI_BASE_URL: model.baseUrl, HARNESS_CACHE_DIR: CACHE_DIR, HARNESS_CONFIG });
  return { user, model };
}

/** One conversation on a server whose gateway leads to the model. */
async function conversationWith(providerId, settings) {
  const { user, model } = await userOfModel({ [providerId]: settings });
  const client = createClient({ baseUrl: (await user.serve(['--no-auth', '--store', 'memory'])).url });
  const { id: conversationId } = await client.createConversation();

  async function run(input, { steps = [], config, cancelAt } = {}) {
    model.steps.splice(0, Infinity, ...steps);
    const before = model.calls.length;
    const events = [];
    const cancel = new AbortController();
    const execution = await client.run({
      conversationId,
      providerId,
      input,
      config: { policy: { default: 'allow' }, ...config },
      signal: cancel.signal,
      onEvent(event) {
        events.push(event);
        if (event.type === cancelAt) cancel.abort();
      },
    });
    const all = (type) => events.filter((event) => event.type === type).map(({ data }) => data);
    return { ...execution, all, calls: model.calls.slice(before) };
  }
  return run;
}

function expectSuccess({ state, error }) {
  expect(state, error?.message).toBe('succeeded');
}

/** What llama.cpp itself counted. */
function usageOf(calls) {
  const sum = (name) =>
    calls.reduce((total, { reply }) => total + Number(reply.match(`"${name}":(\\d+)`)[1]), 0);
  return { inputTokens: sum('prompt_tokens'), outputTokens: sum('completion_tokens') };
}

async function checkCallAndAnswer(run) {
  const turn = await run('Write hello.txt.', { steps: [WRITE_HELLO] });
  expectSuccess(turn);
  expect(turn.all('tool.completed')).toMatchObject([
    { status: 'succeeded', diff: expect.stringMatching(/\+h/) },
  ]);
  expect(turn.calls.at(-1).body.messages.at(-1)).toMatchObject({ role: 'tool' });
  expect(turn.usage).toMatchObject(usageOf(turn.calls));
  return turn;
}

async function checkStreamAndCancel(run) {
  const cancelled = await run('Count.', { steps: [endlessly], cancelAt: 'output.text.delta' });
  expect(cancelled.state).toBe('cancelled');
  await cancelled.calls[0].closed;
  expect(cancelled.calls[0].reply).not.toContain('[DONE]');
}

async function checkMalformedCalls(run) {
  const wrongArguments = forceCall('write', { file: { const: 1 } });
  const turn = await run('Write again.', { steps: [wrongArguments, forceCall('save', {})] });
  expectSuccess(turn);
  expect(turn.all('tool.completed').map(({ status }) => status)).toEqual(['failed', 'failed']);
  // This one ends inside its JSON. llama.cpp would refuse every later request that held it so.
  await run('Once more.', { steps: [(body) => ({ ...WRITE_HELLO(body), max_tokens: 22 })] });
  expectSuccess(await run('Say hi.'));
}

async function checkFullWindow(run) {
  expect((await run(TOO_LONG)).error?.code).toBe('CONTEXT_EXCEEDED');
  expectSuccess(await run('Say hi.'));
}

test('harness run takes a task to its end, with no setting but the address', async () => {
  const { user, model } = await userOfModel();
  model.steps.push(WRITE_HELLO);
  const { code, stdout } = await user.harness([
    'run',
    '--provider',
    'agent',
    '--policy',
    'allow',
    '--json',
    'Write hello.txt.',
  ]);
  const events = stdout.trim().split('\n').map(JSON.parse);
  expect([code, events.at(-1).type], JSON.stringify(events.at(-1))).toEqual([0, 'run.completed']);
  expect(await readFile(join(user.project, 'hello.txt'), 'utf8')).toMatch(/^(hello|hi)$/);
  const { payload } = events.find(({ data }) => data.name === 'agent.context').data;
  expect(payload).toMatchObject({ model: 'smollm2', contextWindow: WINDOW });
});

test('the built-in agent streams, calls tools, fits a schema, and survives what goes wrong', async () => {
  // A window that is set too large makes llama.cpp the one that refuses.
  const run = await conversationWith('agent', { contextWindow: 128_000 });
  await checkCallAndAnswer(run);
  await checkStreamAndCancel(run);
  await checkMalformedCalls(run);

  const flood = await run('Count.', { steps: [forceCall('shell', { command: { const: 'seq 9000' } })] });
  expectSuccess(flood);
  expect(flood.calls.map(({ status }) => status)).toContain(400);
  await checkFullWindow(run);

  const outputSchema = {
    type: 'object',
    properties: { ok: { type: 'boolean' } },
    required: ['ok'],
    additionalProperties: false,
  };
  const shaped = await run('Is Paris in France?', { config: { outputSchema } });
  expectSuccess(shaped);
  expect(shaped.result).toEqual({ ok: expect.any(Boolean) });
});

test('Pi streams, calls tools, and survives what goes wrong', async () => {
  await installRelease(findHarness('pi').release, { cacheDir: CACHE_DIR });
  const run = await conversationWith('pi', { model: 'smollm2' });
  await checkCallAndAnswer(run);
  await checkStreamAndCancel(run);
  await checkMalformedCalls(run);
  await checkFullWindow(run);
});

test('Codex runs a command and answers, through Chat Completions', async () => {
  await installRelease(findHarness('codex').release, { cacheDir: CACHE_DIR });
  const run = await conversationWith('codex', { endpoint: 'local' });
  const steps = [forceCall('exec_command', { cmd: { const: 'echo $((6 * 7))' } }), afterTheCall];
  const turn = await run('Multiply.', { steps });
  expectSuccess(turn);
  expect(turn.all('tool.completed')).toMatchObject([
    { status: 'succeeded', output: expect.stringContaining('42') },
  ]);
  expect(turn.finalOutput).toMatch(/^[A-Z][a-z ]+\.$/);
  expect(turn.usage).toMatchObject(usageOf(turn.calls));

  // The model was given only the end of each request, so llama.cpp is now asked to parse the last one whole.
  const { body } = turn.calls.at(-1);
  const parsed = await fetch(`${llama.url}/apply-template`, { method: 'POST', body: JSON.stringify(body) });
  const { prompt, error } = await parsed.json();
  expect(error).toBeUndefined();
  expect(prompt).toMatch(/<tools>.*"exec_command".*Multiply\..*The tool answered: .*42/s);
});

test('Claude Code is told the window, and says that its own prompt does not fit', async () => {
  await installRelease(findHarness('claude-code').release, { cacheDir: CACHE_DIR });
  const run = await conversationWith('claude-code', { endpoint: 'local' });
  expect(await run('Say hi.')).toMatchObject({ error: { code: 'CONTEXT_EXCEEDED' }, calls: [] });
});
