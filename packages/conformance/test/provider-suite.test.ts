import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Provider } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { mock } from '@harness-runtime/provider-mock';
import { afterAll, describe, expect, test } from 'vitest';
import { mockDriver, providerSuite, registerSuite, runSuite } from '../src/index.ts';
import { vendorCases } from '../src/provider/vendor-cases.ts';
import { toyDriver, toyProvider } from './toy-provider.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'provider-suite-'));
const host = createLocalHost({ dataDir });
afterAll(async () => {
  await host.close();
  await rm(dataDir, { recursive: true, force: true });
});

async function resultOf(options, only) {
  const { results } = await runSuite(providerSuite({ driver: toyDriver, host, ...options }), { only });
  expect(results).toHaveLength(1);
  return results[0];
}

const failure = (expected) => ({ status: 'failed', expected: expect.stringContaining(expected) });

registerSuite(providerSuite({ provider: mock(), driver: mockDriver }), { describe, test, afterAll });

test('a provider that claims nothing passes with a driver of one method', async () => {
  const provider: Provider = {
    manifest: {
      id: 'echo',
      name: 'Echo',
      version: '1.0.0',
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['embedded'],
      capabilities: {},
    },
    open: () => ({
      run: (turn) => turn.emit({ type: 'output.text.done', data: { messageId: 'reply', text: turn.prompt } }),
    }),
  };
  const report = await runSuite(providerSuite({ provider, driver: { say: (input) => ({ input }) } }));
  expect(report).toMatchObject({ ok: true, passed: 3, failed: 0 });
});

test('a case fails on a request that the model refused during it, and not on an earlier one', async () => {
  const model = { requests: [{ refusal: 'earlier' }] };
  const options = { provider: mock(), driver: mockDriver, model };
  expect(await resultOf(options, 'reports text')).toMatchObject({ status: 'passed' });
  const say = (text) => {
    model.requests.push({ refusal: 'Unknown parameter' });
    return mockDriver.say(text);
  };
  expect(await resultOf({ ...options, driver: { say } }, 'reports text')).toMatchObject({
    ...failure('no request that the vendor would refuse'),
    seen: "'Unknown parameter'",
  });
});

test('a run probes until the provider is ready, and the next run probes anew', async () => {
  let probes = 0;
  const probe = async () => ({ readiness: { installed: ++probes > 1, authenticated: true } });
  const suite = providerSuite({ provider: { ...mock(), probe }, driver: mockDriver });
  const { results } = await runSuite(suite);
  expect(results.filter(({ status }) => status === 'failed')).toMatchObject([{ name: 'probes as ready' }]);
  expect(probes).toBe(2);
  await runSuite(suite, { only: 'probes as ready' });
  expect(probes).toBe(3);
});

test('the toy provider passes every case while it has no fault', async () => {
  const { results } = await runSuite(providerSuite({ provider: toyProvider(), driver: toyDriver, host }));
  expect(results.filter(({ status }) => status !== 'passed')).toMatchObject([
    { status: 'skipped', reason: expect.stringContaining('only a simulated provider') },
    { status: 'skipped', reason: expect.stringContaining('mcpCwd') },
    { status: 'skipped', reason: expect.stringContaining('workspace.trust') },
    { status: 'skipped', reason: expect.stringContaining('extension.sandbox') },
    ...vendorCases.map(({ name }) => ({ name, status: 'skipped' })),
  ]);
});

test.for([
  ['names another protocol version', 'has a valid manifest', 'protocolVersion'],
  ['is not installed', 'probes as ready', 'an installed harness'],
  ['splits at U+2028', 'reports text unchanged', 'the joined deltas'],
  ['obeys slash commands', 'takes a prompt as text', 'the reply to "/help'],
  ['reports reasoning as text', 'reports reasoning', 'the reasoning'],
  ['lists no artifact', 'lists an artifact', 'the artifacts'],
  ['tells a 401 as success', 'answers 401', 'to end as failed'],
  ['has one error code', 'answers 429', 'the code MODEL_RATE_LIMITED'],
  ['leaves a call open', 'reports a shell command', 'no tool call left open'],
  ['completes a call twice', 'reports a shell command', 'no OUTPUT_SKIPPED'],
  ['gives no diff', 'reports an edit', 'a unified diff'],
  ['ignores links', 'judge a link', 'through a link'],
  ['gives absolute paths', 'reports an edit', 'its paths'],
  ['hides the subagent', "a subagent's call", 'a parentCallId'],
  ['never asks', 'asks for approval', 'exactly one approval'],
  ['never asks', 'obeys a policy', 'no file after the policy denied'],
  ['runs the tool before approval', 'writes by shell', 'no file while the approval is pending'],
  ['runs the tool before approval', 'writes by file tool', 'no file while the approval is pending'],
  ['ignores a denial', 'writes by shell', 'no file after the denial'],
  ['only pretends to write', 'writes by file tool', 'after the approval'],
  ['takes cat for a read', 'a command that only reads', 'an approval for `cat'],
  ['ignores what it is told of a restart', 'goes on after a restart', 'the file to hold "ran'],
  ['drops the answer', 'asks a question', 'in the reply'],
  ['forgets the conversation', 'remembers earlier turns', 'the second turn'],
  ['cannot move', 'remembers earlier turns', 'no transcript'],
  ['forgets in a new session', 'remembers earlier turns', 'in a new session'],
  ['shares memory between conversations', 'keeps conversations apart', 'in another conversation'],
  ['shares memory between conversations', 'target of a rewind', 'a turn that was rewound'],
  ['drops instructions', 'passes instructions', 'a word of the instructions'],
  ['keeps its first instructions', 'instructions that change', 'the new instructions'],
  ['copies only SKILL.md', 'offers a skill', "the skill's second file"],
  ['asks to read a skill', 'offers a skill', 'no action'],
  ['keeps old skills', 'replaces the skills', 'a skill that was removed'],
  ['has its own MCP names', 'over http', 'the call to be'],
  ['shows the server', 'over sse', 'the events that hold the secret'],
  ['trusts a read-only hint', 'holds an MCP call', 'the number of approvals'],
  ['expands variables', 'expands no variable', 'the calls over http'],
  ['ignores a broken server', 'cannot reach', 'to end as failed'],
  ['drops the answer', "calls the application's tool", 'answer in the reply'],
  ['drops the answer', "a result of the application's tool", 'answer in the reply'],
  ['repeats a steer', 'takes a steer', 'the times that the model was sent'],
  ['ignores a denial', 'as the approval has changed it', 'as the agent wrote it'],
  ['never asks', 'in plan mode', 'no file after a call of kind execute'],
  ['drops a failed check', 'a failed check', 'to reach the model'],
  ['drops the effort', 'passes the effort', 'another setting'],
  ['drops images', 'sends an image', "the image's bytes"],
  ['adds usage up', 'reports the usage', 'inputTokens of the second turn'],
  ['loses its history on failure', 'goes on after a failed turn', 'the reply of the next turn'],
  ['takes a cancel for approval', 'stops with an approval pending', 'no file after the cancel'],
  ['starts a process outside the host', 'stops a command', 'no process of the command'],
])('a provider that %s fails "%s"', async ([fault, only, expected]) => {
  expect(await resultOf({ provider: toyProvider(fault) }, only)).toMatchObject({
    ...failure(expected),
    rules: expect.arrayContaining([expect.stringMatching(/^PRV-/)]),
    seen: expect.stringMatching(/\S/),
  });
});

test('a provider that claims to steer natively fails if a model call lacks the steer', async () => {
  const provider = toyProvider('', { 'execution.steer': 'native' });
  const driver = {
    ...toyDriver,
    echoSteer: (_text, command) => ({ input: JSON.stringify({ command, say: 'Hm.' }) }),
  };
  expect(await resultOf({ provider, driver }, 'takes a steer')).toMatchObject(failure('lacked the steer'));
});

test('a probe that throws is named in the failure', async () => {
  const provider = { ...toyProvider(), probe: () => Promise.reject(new Error('no such program')) };
  expect(await resultOf({ provider }, 'probes as ready')).toMatchObject({
    ...failure('an installed harness'),
    rules: ['PRV-3'],
    seen: expect.stringContaining('no such program'),
  });
});

test.for([
  ['holds text back', 'streams text'],
  ['ignores a cancel', 'stops in the middle'],
])('a provider that %s runs out of time in "%s"', async ([fault, only]) => {
  const suite = providerSuite({ provider: toyProvider(fault), driver: toyDriver, host });
  const { results } = await runSuite(suite, { only, timeoutMs: fault === 'ignores a cancel' ? 4000 : 500 });
  expect(results).toMatchObject([{ status: 'failed', seen: expect.stringContaining('time ran out') }]);
});

test.for([{ 'policy.enforce': 'degraded' }, { 'execution.resume': 'unsupported' }])(
  'a provider with %o is held only to the going on that the runtime serves for it',
  async (claims) => {
    const provider = toyProvider('', claims);
    expect(await resultOf({ provider }, 'goes on after a restart')).toMatchObject({ status: 'passed' });
  },
);

test('a driver that declares restatesAfterMove is held to it', async () => {
  const driver = { ...toyDriver, restatesAfterMove: true };
  const result = (fault) => resultOf({ provider: toyProvider(fault), driver }, 'remembers earlier turns');
  expect(await result('cannot move')).toMatchObject({ status: 'passed' });
  expect(await result('')).toMatchObject(failure('a CONTEXT_RESTATED notice'));
});

describe('a claim', () => {
  const claiming = (name) => resultOf({ provider: toyProvider('', { [name]: 'native' }) }, name);

  test('fails when the provider lacks the capability', async () => {
    const { manifest, ...rest } = mock();
    const capabilities = { ...manifest.capabilities, 'usage.tokens': 'native' };
    const spend = () => ({ input: 'hello', usage: { inputTokens: 1, outputTokens: 1 } });
    const options = {
      provider: { ...rest, manifest: { ...manifest, capabilities } },
      driver: { ...mockDriver, spend },
    };
    expect(await resultOf(options, 'reports the usage')).toMatchObject(
      failure('the usage of the first turn'),
    );
  });

  test('fails when the driver cannot show it', async () => {
    const suite = providerSuite({ provider: toyProvider(), driver: { say: toyDriver.say }, host });
    const { results } = await runSuite(suite);
    for (const claim of Object.keys(toyProvider().manifest.capabilities)) {
      const proof = results[suite.cases.findIndex(({ proves }) => proves === claim)];
      expect(proof, claim).toMatchObject(failure('a driver with the method'));
    }
  });

  test('fails when no case can prove it, or it is misspelt', async () => {
    expect(await claiming('conversation.fork')).toMatchObject(failure('has a case for'));
    expect(await claiming('event.streming')).toMatchObject(failure('a capability of the specification'));
  });

  test("is skipped with a reason in a vendor's namespace", async () => {
    expect(await claiming('acme.teleport')).toMatchObject({
      status: 'skipped',
      reason: expect.stringContaining('acme'),
    });
  });

  test('cannot be dodged by calling the tools of a subprocess simulated', async () => {
    const options = { provider: toyProvider(), driver: { ...toyDriver, simulated: true } };
    expect(await resultOf(options, 'has a valid manifest')).toMatchObject(
      failure('only for an embedded provider'),
    );
  });
});
