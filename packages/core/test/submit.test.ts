import { expect, test } from 'vitest';
import { z } from 'zod';
import { createRuntime } from '../src/index.ts';
import { manifestOf, say, setUp } from './support.ts';

test('concurrent repeats of a key run once, whatever the order of their fields', async () => {
  let turns = 0;
  const { start, finish, runtime } = await setUp(async () => void turns++);
  const metadata = (at) => (at % 2 ? { a: 1, b: { c: 2, d: 3 } } : { b: { d: 3, c: 2 }, a: 1 });
  const all = await Promise.all(
    Array.from({ length: 20 }, (_, at) => start({ idempotencyKey: 'k', metadata: metadata(at) })),
  );
  await finish(all[0]);
  expect(new Set(all.map(({ id }) => id)).size).toBe(1);
  expect(turns).toBe(1);
  await expect(start({ idempotencyKey: 'k', input: 'other' })).rejects.toMatchObject({
    code: 'IDEMPOTENCY_CONFLICT',
  });
  expect((await runtime.listExecutions()).executions).toHaveLength(1);
});

test('a repeat gives the original even after its provider has gone away', async () => {
  let installed = true;
  const probe = async () => ({ readiness: { installed, authenticated: true, installHint: 'get it' } });
  const { start, runtime } = await setUp(async () => {}, { provider: { probe } });
  const first = await start({ idempotencyKey: 'k' });
  installed = false;
  await runtime.getProvider('test');
  expect((await start({ idempotencyKey: 'k' })).id).toBe(first.id);
  await expect(start()).rejects.toMatchObject({
    code: 'PROVIDER_UNAVAILABLE',
    message: expect.stringContaining('get it'),
  });
});

test.each([
  [{ requiredCapabilities: ['extension.mcp'] }, 'extension.mcp'],
  [{ requiredCapabilities: ['constructor'] }, 'constructor'],
  [{ config: { model: 'm' } }, 'config.model'],
  [{ config: { instructions: 'i' } }, 'config.instructions'],
  [{ config: { options: { a: 1 } } }, 'config.options'],
  [{ config: { skills: [{ name: 'a' }] } }, 'extension.skills'],
  [{ config: { mcpServers: { a: {} } } }, 'extension.mcp'],
  [{ config: { limits: { maxTokens: 1 } } }, 'maxTokens'],
  [{ config: { limits: { maxCostUsd: 1 } } }, 'maxCostUsd'],
  [{ input: [{ type: 'file', fileId: 'f' }] }, 'file part'],
  [{ providerId: undefined, profileId: 'p' }, 'profileId'],
])('%j is refused before anything starts', async (request, named) => {
  const { start, runtime } = await setUp(async () => {});
  await expect(start(request)).rejects.toMatchObject({
    status: 422,
    message: expect.stringContaining(named),
  });
  expect((await runtime.listExecutions()).executions).toEqual([]);
});

test('a provider that cannot enforce a policy takes only allow-all', async () => {
  const { start } = await setUp(async () => {}, { provider: { manifest: manifestOf('test', []) } });
  await expect(start()).rejects.toMatchObject({ details: { missing: ['policy.enforce'] } });
  const restricted = { default: 'allow', rules: [{ kind: 'edit', decision: 'deny' }] };
  await expect(start({ config: { policy: restricted } })).rejects.toMatchObject({ status: 422 });
  await expect(start({ config: { policy: { default: 'allow' } } })).resolves.toMatchObject({
    state: 'queued',
  });
});

test('defaults are recorded, and options are checked by the provider', async () => {
  const settings = { model: { default: 'small' }, options: z.strictObject({ depth: z.int().optional() }) };
  const { start } = await setUp(async () => {}, { provider: { settings } });
  expect((await start()).effectiveConfig).toEqual({ model: 'small', policy: { default: 'ask' } });
  await expect(start({ config: { options: { depth: 'x' } } })).rejects.toThrow(/config\.options\.depth/);
});

test("another tenant's records do not exist", async () => {
  const { runtime, complete, conversationId } = await setUp((turn) => say(turn, 'secret'));
  const { id } = await complete({ idempotencyKey: 'k' });
  const other = runtime.forTenant('other');
  const attempts = [
    other.getConversation(conversationId),
    other.deleteConversation(conversationId),
    other.startExecution({ conversationId, providerId: 'test', input: 'go', idempotencyKey: 'k' }),
    other.getExecution(id),
    other.cancelExecution(id),
    other.listEvents(id),
    other.listArtifacts(id),
    other.respondToAction(id, 'a', { approved: true }),
    Array.fromAsync(other.streamEvents(id)),
  ];
  expect(await Promise.all(attempts.map((attempt) => attempt.catch(({ code }) => code)))).toEqual(
    attempts.map(() => 'NOT_FOUND'),
  );
  expect((await other.listExecutions()).executions).toEqual([]);
});

test("the caller's later changes to its objects do not reach the log", async () => {
  const { start, finish } = await setUp(async () => {});
  const metadata = JSON.parse('{"__proto__": "kept", "a": [1]}');
  const execution = await start({ metadata });
  metadata.a.push(2);
  execution.metadata.a.push(3);
  expect(JSON.stringify((await finish(execution)).metadata)).toBe('{"__proto__":"kept","a":[1]}');
});

test('a bad provider list or limit is named at once', () => {
  const provider = { manifest: manifestOf('a'), open() {} };
  expect(() => createRuntime({ providers: [provider, provider] })).toThrow(/Two providers have the id a/);
  expect(() => createRuntime({ providers: [{ manifest: manifestOf('a:b') }] })).toThrow(/manifest\.id/);
  expect(() => createRuntime({ providers: [], limits: { concurrency: 0 } })).toThrow(/limits\.concurrency/);
});

test('the refusal of a file part gives the path of the setting', async () => {
  const { start } = await setUp(async () => {});
  await expect(start({ input: [{ type: 'file', fileId: 'file_1' }] })).rejects.toMatchObject({
    message: expect.stringContaining('a file part in input'),
    details: { setting: 'input' },
  });
});

test('a provider whose probe throws is shown as not ready, with the cause', async () => {
  const probe = () => Promise.reject(new Error('no such program'));
  const { runtime } = await setUp(async () => {}, { provider: { probe } });
  expect((await runtime.getProvider('test')).readiness).toMatchObject({
    authenticated: false,
    authHint: expect.stringContaining('no such program'),
  });
});
