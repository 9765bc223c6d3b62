import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { ConfigSchema } from '@harness-runtime/protocol';
import { mock } from '@harness-runtime/provider-mock';
import { createClient } from '@harness-runtime/sdk';
import { createApp } from '@harness-runtime/server';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { narrow } from '../src/profiles/narrow.ts';
import { createProfiles } from '../src/profiles/profiles.ts';

const skill = (name) => ({
  name,
  files: [{ path: 'SKILL.md', content: `---\nname: ${name}\ndescription: SECRET\n---\n` }],
});
const PROFILE = {
  model: 'small',
  instructions: 'Review.',
  skills: [skill('a'), skill('b')],
  mcpServers: { local: { command: 'server', env: { KEY: 'SECRET' } }, web: { url: 'https://mcp.test' } },
  policy: {
    default: 'ask',
    rules: [{ kind: 'execute', match: 'git *', decision: 'allow' }],
    timeoutMs: 1000,
  },
  limits: { maxSteps: 5 },
};

/** The key is the tenant, and an admin's if it says so. */
function setUp() {
  const store = createMemoryStore();
  const { profiles, handlers } = createProfiles({ store, providers: [] });
  const opened = [];
  const { manifest, settings, open } = mock();
  const capabilities = { ...manifest.capabilities, 'extension.skills': 'native', 'extension.mcp': 'native' };
  const provider = {
    manifest: { ...manifest, capabilities },
    settings,
    open: (context) => opened.push(context.config) && open(context),
  };
  const runtime = createRuntime({ providers: [provider], store, profiles });
  onTestFinished(() => runtime.close());
  const authenticate = ({ headers }) => ({
    tenant: headers.get('key').split(' ')[0],
    admin: headers.get('key').endsWith('admin'),
  });
  const app = createApp(runtime, { handlers, authenticate });
  const send = async (key, method, path, body) => {
    const response = await app.request(path, {
      method,
      headers: { key },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, ...(response.status !== 204 && (await response.json())) };
  };
  const run = async (tenant, request) => {
    const { id: conversationId } = await send(tenant, 'POST', '/v1/conversations');
    const reply = await send(tenant, 'POST', '/v1/executions', { conversationId, input: 'go', ...request });
    if (reply.status === 202) await Array.fromAsync(runtime.forTenant(tenant).streamEvents(reply.id));
    return reply;
  };
  return { app, send, run, opened };
}

test('a profile is saved, listed, replaced and deleted, within its tenant and without its secrets', async () => {
  const { send, run } = setUp();
  const created = await send('a admin', 'POST', '/v1/profiles', {
    providerId: 'mock',
    name: 'Reviewer',
    config: PROFILE,
  });
  const path = `/v1/profiles/${created.id}`;
  expect(
    JSON.stringify([created, await send('a', 'GET', path), await send('a', 'GET', '/v1/profiles')]),
  ).not.toContain('SECRET');
  for (const method of ['GET', 'DELETE']) expect((await send('b', method, path)).status).toBe(404);
  expect((await run('b', { profileId: created.id })).status).toBe(404);
  expect((await send('b', 'GET', '/v1/profiles')).profiles).toEqual([]);

  const replaced = await send('a', 'PUT', path, { providerId: 'mock' });
  expect((await send('a', 'GET', '/v1/profiles')).profiles).toMatchObject([
    { id: created.id, createdAt: created.createdAt },
  ]);
  expect(replaced.config).toEqual({ policy: { default: 'ask' } });
  expect([(await send('a', 'DELETE', path)).status, (await send('a', 'GET', path)).status]).toEqual([
    204, 404,
  ]);
});

test('only an admin saves a stdio server, which anyone of the tenant can then use', async () => {
  const { send, run, opened } = setUp();
  const body = { providerId: 'mock', config: PROFILE };
  expect((await send('a', 'PUT', '/v1/profiles/p', body)).code).toBe('FORBIDDEN');
  await send('a admin', 'PUT', '/v1/profiles/p', body);
  await run('a', {
    profileId: 'p',
    config: { instructions: 'Be brief.', skills: [{ name: 'b' }], mcpServers: { local: {} } },
  });
  expect(opened).toEqual([
    {
      model: 'small',
      instructions: 'Review.\n\nBe brief.',
      skills: [skill('b')],
      mcpServers: { local: { type: 'stdio', command: 'server', args: [], env: { KEY: 'SECRET' } } },
    },
  ]);
});

test('a save keeps a skill given by name and a server given as {}, and drops what it does not name', async () => {
  const { send, run, opened } = setUp();
  const save = (key, config) => send(key, 'PUT', '/v1/profiles/p', { providerId: 'mock', config });
  await save('a admin', PROFILE);
  const edit = { instructions: 'Edited.', skills: [{ name: 'b' }, skill('c')], mcpServers: { local: {} } };

  expect(await save('a', edit)).toMatchObject({
    status: 403,
    message: expect.stringContaining('only an admin may keep'),
  });
  for (const [key, config] of [
    ['b admin', edit],
    ['a admin', { skills: [{ name: 'other' }] }],
    ['a admin', { mcpServers: { constructor: {} } }],
  ]) {
    expect(await save(key, config)).toMatchObject({
      status: 400,
      message: expect.stringContaining('to keep'),
    });
  }

  const saved = await save('a admin', edit);
  expect(JSON.stringify(saved)).not.toContain('SECRET');
  await run('a', { profileId: 'p' });
  expect(opened[0].instructions).toBe('Edited.');
  expect(opened[0].skills).toMatchObject([skill('b'), skill('c')]);
  expect(opened[0].mcpServers).toEqual({ local: { type: 'stdio', args: [], ...PROFILE.mcpServers.local } });
});

test('a profile that its provider cannot honour is refused when it is saved', async () => {
  const { send } = setUp();
  expect((await send('a', 'POST', '/v1/profiles', { providerId: 'nope' })).code).toBe('PROVIDER_NOT_FOUND');
  expect(
    (await send('a', 'POST', '/v1/profiles', { providerId: 'mock', config: { skills: [{ name: 'a' }] } }))
      .status,
  ).toBe(400);
  const config = { outputSchema: { type: 'thing' } };
  expect((await send('a', 'POST', '/v1/profiles', { providerId: 'mock', config })).message).toContain(
    'config.outputSchema',
  );
});

test.each([
  { model: 'large' },
  { options: {} },
  { skills: [skill('c')] },
  { skills: [{ name: 'a', files: skill('b').files }] },
  { mcpServers: { web: { url: 'https://other.test' } } },
  { mcpServers: { constructor: {} } },
  { fallbacks: ['mock'] },
  { trustWorkspace: true },
  { limits: { maxSteps: 6 } },
  { policy: { default: 'allow' } },
  { policy: { timeoutMs: 1001 } },
  { policy: { rules: [{ kind: 'execute', decision: 'allow' }] } },
])('%j would widen the profile', (request) => {
  expect(() => narrow(PROFILE, request)).toThrow(
    expect.objectContaining({ code: 'FORBIDDEN', message: expect.stringContaining(Object.keys(request)[0]) }),
  );
});

const ALLOW = { policy: { default: 'allow' } };
const check = (maxAttempts) => ({ command: 'npm test', maxAttempts });
const tool = (name, more) => ({ name, inputSchema: { type: 'object', ...more } });
const TOOLS = [tool('lookup'), tool('refund', { properties: { cents: { maximum: 100 } } })];

test.each([
  [{ tools: TOOLS }, { tools: [TOOLS[1]] }],
  [{ tools: TOOLS }, { tools: [] }],
  [{}, { tools: TOOLS }],
  [{ effort: 'high' }, { effort: 'low' }],
  [{ effort: 'high' }, { effort: 'high' }],
  [{}, { mode: 'plan' }],
  [{ check: check(3) }, { check: check(2) }],
  [{ check: check(3) }, { mode: 'plan' }],
  [ALLOW, { ...ALLOW, check: check(100) }],
])('%j is narrowed to %j', (profile, request) => {
  expect(narrow(profile, request)).toEqual(request);
});

test.each([
  [{ tools: TOOLS }, { tools: [tool('refund')] }],
  [{ tools: TOOLS }, { tools: [...TOOLS, tool('wire')] }],
  [{ tools: [] }, { tools: TOOLS }],
  [{ effort: 'high' }, { effort: 'max' }],
  [{}, { effort: 'low' }],
  [{}, { check: check(1) }],
  [{ ...ALLOW, mode: 'plan' }, { check: check(1) }],
  [{ ...ALLOW, check: check(1) }, { check: { command: 'true' } }],
  [{ check: check(2) }, { check: check(3) }],
])('%j would be widened by %j', (profile, request) => {
  const [name] = Object.keys(request);
  expect(() => narrow(profile, request)).toThrow(new RegExp(`config.${name}(.maxAttempts)? would widen`));
});

test('bad tools are refused when a profile is saved, and good ones reach its executions', async () => {
  const { send, run } = setUp();
  const save = (tools) => send('a', 'PUT', '/v1/profiles/p', { providerId: 'mock', config: { tools } });
  for (const [tools, path] of [
    [[tool('a'), tool('a')], 'config.tools.1.name'],
    [[tool('a', { type: 'string' })], 'config.tools.0.inputSchema'],
    [[tool('a', { properties: 7 })], 'config.tools.0.inputSchema'],
  ])
    expect(await save(tools)).toMatchObject({ status: 400, details: { issues: [{ path }] } });
  await save(TOOLS);
  expect((await run('a', { profileId: 'p' })).effectiveConfig.tools).toEqual(TOOLS);
});

test('no narrowed policy is milder than its profile, for any call', () => {
  const DECISIONS = ['allow', 'ask', 'deny'];
  const decision = fc.constantFrom(...DECISIONS);
  const rule = fc.record({ match: fc.constantFrom('a', 'b', '*'), decision });
  const policy = fc.record({ default: decision, rules: fc.array(rule, { maxLength: 3 }) });
  const strictness = ({ rules = [], default: fallback }, name, isRead) => {
    const matching = rules
      .filter(({ match }) => match === '*' || match === name)
      .map((each) => DECISIONS.indexOf(each.decision));
    return matching.length > 0 ? Math.max(...matching) : isRead ? 0 : DECISIONS.indexOf(fallback);
  };
  let accepted = 0;
  fc.assert(
    fc.property(policy, policy, fc.constantFrom('a', 'b', 'c'), fc.boolean(), (own, wanted, name, isRead) => {
      try {
        const narrowed = narrow({ policy: own }, { policy: wanted }).policy;
        accepted++;
        return strictness(narrowed, name, isRead) >= strictness(own, name, isRead);
      } catch (error) {
        return error.code === 'FORBIDDEN';
      }
    }),
    { seed: 4, numRuns: 5000 },
  );
  expect(accepted).toBeGreaterThan(1000);
});

test('every field of a config passes from a profile to its execution', () => {
  const profile = Object.fromEntries(Object.keys(ConfigSchema.shape).map((name) => [name, `own ${name}`]));
  expect(narrow(profile, {})).toEqual(profile);
});

test('of two saves from one reading, the second is refused, also within a millisecond', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { app } = setUp();
  const client = createClient({ baseUrl: 'http://server', headers: { key: 'a' }, fetch: app.fetch });
  const race = async (ifUpdatedAt) => {
    const saves = ['first', 'second'].map((name) =>
      client.saveProfile('p', { providerId: 'mock', name }, { ifUpdatedAt }).catch((error) => error),
    );
    const [saved, refused] = await Promise.all(saves);
    expect(refused).toMatchObject({ status: 412, code: 'PRECONDITION_FAILED' });
    expect(await client.getProfile('p')).toEqual({ ...saved, name: 'first' });
    return saved.updatedAt;
  };
  const created = await race(null);
  const replaced = await race(created);

  await expect(client.deleteProfile('p', { ifUpdatedAt: created })).rejects.toMatchObject({ status: 412 });
  await client.deleteProfile('p', { ifUpdatedAt: replaced });
  await expect(client.saveProfile('p', { providerId: 'mock' }, { ifUpdatedAt: replaced })).rejects.toThrow(
    'has been deleted',
  );
});

test.each([
  ['if-match', (tag) => tag, 200],
  ['if-match', (tag) => `"other", W/${tag}`, 200],
  ['if-match', () => '*', 200],
  ['if-match', () => '"other"', 412],
  ['if-match', () => '', 412],
  ['if-none-match', (tag) => tag, 412],
  ['if-none-match', () => '"other"', 200],
])('a save honours %s with the ETag of a read (%#)', async (header, valueFor, status) => {
  const { app, send } = setUp();
  await send('a', 'PUT', '/v1/profiles/p', { providerId: 'mock' });
  const tag = (await app.request('/v1/profiles/p', { headers: { key: 'a' } })).headers.get('etag');
  const headers = { key: 'a', [header]: valueFor(tag) };
  const reply = await app.request('/v1/profiles/p', {
    method: 'PUT',
    headers,
    body: '{"providerId":"mock"}',
  });
  expect(reply.status).toBe(status);
});
