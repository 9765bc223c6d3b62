import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plugin, profileIdOf, runNatively, serveAble, skillText } from './harnesses-support.ts';

const FILES = [
  { path: 'SKILL.md', content: skillText('fruit').replaceAll('\n', '\r\n') },
  { path: 'assets/seed.bin', content_b64: 'AAECAwQF' },
];
const TICKETS = {
  name: 'my tickets',
  url: 'https://mcp.test/v1',
  auth: 'SECRET-1',
  headers: { 'x-key': 'SECRET-2' },
};

test('discovery needs no key, and each ready provider is a harness with its models', async () => {
  const { ok, server, refusal } = await serveAble();
  expect(await server.connect().ok('GET', '/v1/uhp')).toMatchObject({
    conformance_class: 'full',
    capabilities: { plugins: true, environments: false },
  });
  const { harnesses } = await ok('GET', '/v1/harnesses');
  expect(harnesses.map(({ id }) => id)).toEqual(['chrn__able', 'chrn__mock']);
  expect(await ok('GET', '/v1/harnesses/able')).toEqual(harnesses[0]);
  const models = [
    { id: 'small', available: true, backend: 'able', default: true },
    { id: 'large', available: true, backend: 'able', default: false },
  ];
  expect((await ok('GET', '/v1/models')).backends).toEqual({
    able: { default: 'small', models },
    mock: { default: 'default', models: [] },
  });
  expect(await ok('GET', '/v1/harnesses/able/models')).toMatchObject({
    harness_id: 'chrn__able',
    fallback: 'small',
    models,
  });
  expect(await refusal({}, 'PUT', '/v1/harnesses/able')).toMatchObject({ status: 400 });
});

test('a harness that is read and written back loses nothing, and shows no secret', async () => {
  const { ok, json, create, native, opened, server } = await serveAble();
  const made = await create({
    system_prompt: 'Be brief.',
    default_model: 'large',
    max_step: 3,
    mcp_servers: [TICKETS, { name: 'off', url: 'https://off.invalid', enabled: false }],
    skills: [
      { name: 'fruit', files: FILES },
      { name: 'hidden', content: skillText('hidden'), enabled: false },
    ],
  });
  const path = `/v1/harnesses/${made.id}`;
  expect(await ok('PUT', path, { ...made, name: 'Renamed' })).toEqual({ ...made, name: 'Renamed' });
  expect(await ok('GET', `${path}/skills/fruit/files`)).toEqual({ files: FILES });

  const execution = await runNatively(native, made, 'go');
  expect(opened).toMatchObject([{ model: 'large', instructions: 'Be brief.', skills: [{ name: 'fruit' }] }]);
  expect(opened[0].mcpServers).toEqual({
    my_tickets: {
      type: 'http',
      url: TICKETS.url,
      headers: { Authorization: 'Bearer SECRET-1', 'x-key': 'SECRET-2' },
    },
  });
  const store = join(server.dataDir, 'store');
  const onDisk = readdirSync(store).map((name) => readFileSync(join(store, name), 'latin1'));
  expect(JSON.stringify([made, execution, await native.listProfiles(), onDisk])).not.toContain('SECRET');

  const moved = { ...made, mcpServers: [{ ...made.mcpServers[0], url: 'https://elsewhere.test' }] };
  expect((await json('PUT', path, moved)).body.error.message).toContain('in place of the mask');
  const stranger = await server.asTenant('other');
  expect((await stranger.json('GET', path)).status).toBe(404);
  expect((await stranger.json('POST', '/v1/harnesses', { base: 'able', skills: made.skills })).status).toBe(
    422,
  );
  expect((await create({ skills: made.skills })).skills).toHaveLength(2);

  expect(await ok('PUT', path, { base: 'able' })).toMatchObject({
    skills: [],
    mcpServers: [],
    maxStep: null,
  });
  expect(await ok('DELETE', path)).toMatchObject({ id: made.id, deleted: true });
  expect((await json('GET', path)).body.error.code).toBe('harness_not_found');
});

test('a native profile is a harness, and keeps what the protocol cannot say', async () => {
  const { server, opened } = await serveAble();
  const { ok, native } = server;
  const config = {
    policy: { default: 'deny' },
    limits: { timeoutMs: 60_500 },
    mcpServers: { web: { url: 'https://mcp.test/SECRET' }, local: { command: '/bin/true' } },
  };
  await native.saveProfile('able', { providerId: 'able', config, metadata: { team: 'a' } });
  const read = await ok('GET', '/v1/harnesses/chrn_able');
  expect(read).toMatchObject({ timeoutSeconds: 61, mcpServers: [{ name: 'web', url: 'https://mcp.test' }] });

  const written = await ok('PUT', '/v1/harnesses/chrn_able', { ...read, system_prompt: 'New.' });
  expect(JSON.stringify([written, await ok('GET', '/v1/harnesses/chrn_able/plugin')])).not.toContain(
    'SECRET',
  );
  expect(await native.getProfile('able')).toMatchObject({
    metadata: { team: 'a' },
    config: { instructions: 'New.', policy: config.policy, limits: config.limits },
  });
  expect((await runNatively(native, read, 'go')).finalOutput).toBe('n');
  expect(opened[0].mcpServers).toMatchObject(config.mcpServers);
  await expect(runNatively(native, read, 'go', { model: 'large' })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });

  await native.saveProfile('able', { providerId: 'able', config: { instructions: 'Newer.' } });
  expect(await ok('GET', '/v1/harnesses/chrn_able')).toMatchObject({
    systemPrompt: 'Newer.',
    mcpServers: [],
  });
});

test("a tenant's write cannot borrow a native profile's programs or secrets, or go around its policy", async () => {
  const { server, ok, refusal } = await serveAble();
  const admin = server.connect(
    (await server.native.createKey({ tenant: 'acme', name: 'admin', admin: true })).secret,
  );
  const path = '/v1/harnesses/locked';
  async function saved(mcpServers) {
    await admin.native.saveProfile('locked', {
      providerId: 'able',
      config: { policy: { default: 'deny' }, mcpServers },
    });
    return ok('GET', path);
  }
  for (const db of [
    { command: '/bin/true' },
    { url: 'https://mcp.test/SECRET' },
    { url: 'https://mcp.test', headers: { key: 'SECRET' } },
  ]) {
    const read = await saved({ db });
    expect(await refusal(read, 'PUT', path)).toMatchObject({ status: 403 });
    await admin.ok('PUT', path, read);
    expect(await refusal(read, 'PUT', path)).toMatchObject({ status: 403 });
  }
  await ok('PUT', path, await ok('PUT', path, { base: 'able', mcp_servers: [TICKETS] }));

  const plugins = [plugin('mine', { servers: { mine: { type: 'stdio', command: 'true' } } })];
  expect(await refusal({ plugins }, 'PUT', path)).toMatchObject({
    code: 'unsupported_transport',
    message: expect.stringContaining('a policy of its own'),
  });
});

test("a skill's description is read as the runtime reads it", async () => {
  const { create } = await serveAble();
  const content = '---\nname: a\ndescription: "b\u2028---\u2028c"\n---\n';
  const { plugins } = await create({
    plugins: [plugin('p', { files: [{ path: 'skills/a/SKILL.md', content }] })],
  });
  expect(plugins[0].skills).toEqual([{ name: 'a', description: 'b\u2028---\u2028c' }]);
});

test('a bad write is refused with its cause, and changes nothing', async () => {
  const { ok, create, refusal } = await serveAble();
  const made = await create({ name: 'Kept' });
  const path = `/v1/harnesses/${made.id}`;
  const skill = (files) => ({ skills: [{ name: 'fruit', files }] });
  for (const [body, expected] of [
    [
      { system_promt: 'x' },
      { status: 422, param: 'system_promt', message: expect.stringContaining('mean system_prompt') },
    ],
    [{ mcpServers: [{ ...TICKETS, enabeld: false }] }, { status: 422, param: 'mcp_servers.0.enabeld' }],
    [skill([{ ...FILES[0], mode: 1 }]), { status: 422, param: 'skills.0.files.0.mode' }],
    [
      { plugins: [{ ...plugin('a'), enabeld: false }] },
      { status: 422, message: expect.stringContaining('mean enabled') },
    ],
    [
      { plugins: [plugin('a', { files: [{ path: `${'a/'.repeat(32)}b`, content: '' }] })] },
      { code: 'plugin_invalid', message: expect.stringContaining('32 levels') },
    ],
    [
      { mcp_servers: [{ name: 'a', url: 'https://me:pw@mcp.test' }] },
      { status: 400, param: 'mcp_servers.0.url', message: expect.stringContaining('in auth') },
    ],
    [{ default_model: 'huge' }, { status: 422, code: 'model_not_available' }],
    [{ base: 'mock' }, { status: 400, param: 'base' }],
    [{ maxStep: 'many' }, { status: 400, param: 'max_step' }],
    [skill(FILES.slice(1)), { status: 422, message: expect.stringContaining('no SKILL.md') }],
    [skill([...FILES, { path: '../x', content: '' }]), { status: 422, param: 'skills.0' }],
    [{ mcp_servers: [TICKETS, { ...TICKETS, name: 'my_tickets' }] }, { status: 422, param: 'mcp_servers' }],
    [
      { mcp_servers: [{ ...TICKETS, transport: 'sse' }] },
      { code: 'unsupported_transport', detail: { transport: 'sse' } },
    ],
  ])
    expect(await refusal(body, 'PUT', path)).toMatchObject(expected);
  expect(await ok('GET', path)).toEqual(made);
  expect(await refusal({ base: 'absent' })).toMatchObject({
    code: 'unsupported_base',
    detail: { supported: ['able', 'mock'] },
  });
  const older = { 'uhp-version': '2026-09-12' };
  expect((await ok('PUT', path, { base: 'able', extra: 1, default_model: 'huge' }, older)).defaultModel).toBe(
    'huge',
  );
});

test('disabled tools are refused, a server that is down is left out, and a task may replace the defaults', async () => {
  const { create, native, opened } = await serveAble();
  const harness = await create({
    max_step: 1,
    disabled_tools: ['WebSearch', 'pick'],
    mcp_servers: [TICKETS, ...['down', 'late'].map((name) => ({ name, url: `https://${name}.invalid` }))],
  });
  const config = { model: 'large', limits: { maxSteps: 9 } };
  const { finalOutput, all } = await runNatively(
    native,
    harness,
    'WebSearch WebFetch mcp__a__pick mcp__a__peel',
    config,
  );
  expect(finalOutput).toBe('nyny');
  expect(opened[0]).toMatchObject({
    model: 'large',
    instructions: expect.stringContaining('WebSearch, pick'),
  });
  expect(Object.keys(opened.at(-1).mcpServers)).toEqual(['my_tickets']);
  expect(all('run.started')).toHaveLength(1);
  expect(all('notice')[1].message).toContain('server late');
  expect(all('notice')[0]).toMatchObject({
    code: 'MCP_SERVER_UNAVAILABLE',
    message: expect.stringContaining('"down"'),
  });
});

test('without a sandbox nothing runs unasked until the operator says so, whichever API starts it', async () => {
  const allowed = await serveAble();
  const harness = await allowed.create({});
  const task = ({ json }, harness_id) =>
    json('POST', '/v1/responses', { input: 'go', metadata: { harness_id } });
  expect((await task(allowed, harness.id)).body).toMatchObject({
    status: 'completed',
    metadata: { harness_id: harness.id },
  });
  expect((await task(allowed, undefined)).body.metadata.harness_id).toBe('chrn__able');
  await allowed.server.close();

  const strict = await serveAble({ dataDir: allowed.server.dataDir, allowUnsandboxed: false });
  const config = { policy: { default: 'allow' } };
  await strict.native.saveProfile(profileIdOf(harness), { providerId: 'able', config });
  for (const id of [harness.id, 'able'])
    expect((await task(strict, id)).body.error.message).toContain('uhp.allowUnsandboxed');
  await expect(runNatively(strict.native, harness, 'go')).rejects.toThrow('uhp.allowUnsandboxed');
  expect((await strict.ok('GET', '/v1/harnesses/able/models')).models[0].available).toBe(false);

  await strict.native.saveProfile('chosen', { providerId: 'able', config });
  for (const id of ['chrn_chosen', 'mock']) expect((await task(strict, id)).body.status).toBe('completed');
});

test('a replacement keeps a policy that was saved while it was under way', async () => {
  const { server, native, ok, create } = await serveAble();
  const harness = await create({});
  const config = { policy: { default: 'deny' } };
  const { getDocument } = server.store;
  server.store.getDocument = async (tenant, place) => {
    const read = await getDocument(tenant, place);
    if (place.collection !== 'profiles') return read;
    server.store.getDocument = getDocument;
    await native.saveProfile(profileIdOf(harness), { providerId: 'able', config });
    return read;
  };
  await ok('PUT', `/v1/harnesses/${harness.id}`, { base: 'able', name: 'Renamed' });
  expect(await native.getProfile(profileIdOf(harness))).toMatchObject({ name: 'Renamed', config });
});
