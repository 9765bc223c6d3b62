import { expect, test } from 'vitest';
import { json, PLUGIN_SCHEMA, plugin, runNatively, serveAble, skillText } from './harnesses-support.ts';

const WEB = { type: 'streamable-http', url: 'https://mcp.test/web' };

test('a plugin installs without its faulty parts, and reaches the agent only while it is enabled', async () => {
  const { ok, create, native, opened, json: send } = await serveAble();
  const { files } = plugin('orchard', {
    manifest: { version: '1.0.0', colour: 'red', extensions: 3 },
    skills: ['fruit'],
    servers: {
      web: { ...WEB, headers: { 'x-key': 'SECRET' } },
      plain: { ...WEB, url: 'http://mcp.test' },
      above: { type: 'stdio', command: './../tool' },
      away: { type: 'stdio', command: 'tool', cwd: './a/../..' },
      root: { type: 'stdio', command: 'tool', env: { PLUGIN_ROOT: '/' } },
    },
    files: [{ path: 'skills/other/SKILL.md', content: skillText('misnamed') }],
  });
  const made = await create({ plugins: [{ files }] });
  expect(made).toMatchObject({ skills: [], mcpServers: [] });
  expect(made.plugins[0]).toMatchObject({
    name: 'orchard',
    manifest: { version: '1.0.0' },
    mcpServers: [{ name: 'web', transport: 'http', enabled: true }],
    skills: [{ name: 'fruit', description: 'Helps with fruit.' }],
  });
  expect(made.plugins[0].skipped.map(({ path }) => path)).toEqual([
    'plugin.json#/colour',
    'plugin.json#/extensions',
    ...['plain', 'above', 'away', 'root'].map((name) => `mcp.json#/mcpServers/${name}`),
    'skills/other',
  ]);
  expect(JSON.stringify(made)).not.toContain('SECRET');

  const path = `/v1/harnesses/${made.id}`;
  expect(await ok('PUT', path, made)).toEqual(made);
  await runNatively(native, made, 'go');
  await ok('PUT', path, { ...made, plugins: [{ ...made.plugins[0], enabled: false }] });
  await runNatively(native, made, 'go');
  expect(opened[0]).toMatchObject({
    skills: [{ name: 'fruit' }],
    mcpServers: { web: { headers: { 'x-key': 'SECRET' } } },
  });
  expect(opened[1]).toEqual({ model: 'small' });
  expect(await ok('GET', `${path}/plugins/orchard/files`)).toEqual({ files });
  expect((await send('GET', `${path}/plugins/none/files`)).body.error.code).toBe('plugin_not_found');
});

test('each refusal of a plugin has its code', async () => {
  const { refusal, create } = await serveAble();
  const invalid = (path) => ({ status: 422, code: 'plugin_invalid', detail: { path } });
  const conflict = (component, between) => ({
    status: 409,
    code: 'plugin_conflict',
    detail: { component, between },
  });
  const fruit = plugin('a', { skills: ['fruit'] });
  const mcp_servers = [{ name: 'web', url: WEB.url }];
  for (const [plugins, expected] of [
    [[{ files: [] }], invalid('plugin.json')],
    [[plugin('Not--Valid')], invalid('plugin.json')],
    [[{ ...fruit, name: 'b' }], invalid('plugin.json')],
    [[plugin('a', { files: [{ path: '/etc/x', content: '' }] })], invalid('/etc/x')],
    [
      [plugin('a', { manifest: { $schema: 'https://other.test' } })],
      { detail: { supported: [PLUGIN_SCHEMA] } },
    ],
    [[plugin('a', { servers: { old: { ...WEB, type: 'sse' } } })], { code: 'unsupported_transport' }],
    [
      [plugin('a', { servers: { tool: { type: 'stdio', command: 'tool' } } })],
      { message: expect.stringContaining('no sandbox') },
    ],
    [[fruit, { ...fruit, enabled: false }], conflict('plugin', ['a', 'a'])],
    [[fruit, plugin('b', { skills: ['fruit'] })], conflict('skill', ['a', 'b'])],
    [[plugin('a', { servers: { web: WEB } })], conflict('mcp_server', ['harness', 'a'])],
  ])
    expect(await refusal({ plugins, mcp_servers })).toMatchObject(expected);

  const other = plugin('a', {
    files: [json('mcp.json', { $schema: 'https://other.test', mcpServers: { web: WEB } })],
  });
  expect((await create({ plugins: [other], mcp_servers })).plugins[0]).toMatchObject({
    mcpServers: [],
    skipped: [{ path: 'mcp.json#/mcpServers/web' }],
  });
});

test('an export has the own enabled parts without credentials, and installs unchanged', async () => {
  const { ok, create } = await serveAble();
  const made = await create({
    name: ' My Harness (v1..2). ',
    mcp_servers: [
      { name: 'web', url: WEB.url, auth: 'SECRET' },
      { name: 'plain', url: 'http://mcp.test' },
      { name: 'keyed', url: 'https://mcp.test/?token=SECRET' },
      { name: 'off', url: WEB.url, enabled: false },
    ],
    skills: [{ name: 'fruit', content: skillText('fruit') }],
    plugins: [plugin('installed', { skills: ['nuts'] })],
  });
  const exported = await ok('GET', `/v1/harnesses/${made.id}/plugin`);
  expect(exported.name).toBe('my-harness-v1.2');
  expect(exported.files.map(({ path }) => path)).toEqual([
    'plugin.json',
    'mcp.json',
    'skills/fruit/SKILL.md',
  ]);
  expect(exported.skipped.map(({ path }) => path)).toEqual([
    'mcp.json#/mcpServers/web',
    'mcp.json#/mcpServers/plain',
    'mcp.json#/mcpServers/keyed',
  ]);
  expect(JSON.stringify(exported)).not.toContain('SECRET');
  expect((await create({ plugins: [exported] })).plugins).toMatchObject([
    {
      name: exported.name,
      skipped: [],
      mcpServers: [{ name: 'web', url: WEB.url }],
      skills: [{ name: 'fruit' }],
    },
  ]);
  expect((await ok('GET', '/v1/harnesses/able/plugin')).files).toHaveLength(1);
});

test('what the files of a harness hold is bounded before it is parsed', async () => {
  const { refusal } = await serveAble();
  const named = (count, prefix) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
  const wordy = (name) => plugin(name, { manifest: { keywords: named(12_000, 'word') } });
  for (const [plugins, limit] of [
    [[wordy('a'), wordy('b')], 'limit of 20000 JSON values'],
    [[plugin('a', { skills: named(301, 'skill') })], 'limit of 300 skills'],
  ])
    expect(await refusal({ plugins })).toMatchObject({
      status: 413,
      message: expect.stringContaining(limit),
    });
});
