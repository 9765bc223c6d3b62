import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installRelease, openSandbox } from '@harness-runtime/host';
import { CODEX_RELEASE, codex } from '@harness-runtime/providers/codex';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { plugin, runNatively } from './harnesses-support.ts';
import { scratch, serve } from './support.ts';

const { sandbox, reason } = await openSandbox();
const variable = (name) => `\${${name}}`;

const SERVER = `#!/usr/bin/env node
const fs = require('node:fs');
const [root, other, named] = process.argv.slice(2);
fs.writeFileSync(process.env.STATE, '');
const facts = {
  inRoot: root === process.cwd() && root === process.env.PLUGIN_ROOT,
  other,
  data: fs.readdirSync(process.env.PLUGIN_DATA),
  seesNamedFile: fs.existsSync(named),
};
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } },
    'tools/list': { tools: [{ name: 'look', description: 'Looks.', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: JSON.stringify(facts) }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
});
`;

test("a tenant's plugin runs in the sandbox of real Codex, which shows nothing that it names", {
  timeout: 120_000,
}, async ({ skip }) => {
  skip(reason !== undefined, `no sandbox: ${reason}`);
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const endpoint = { baseUrl: `${model.url}/v1`, apiKey: 'key-for-the-scripted-model' };
  const provider = codex({ command: await installRelease(CODEX_RELEASE), endpoint });
  const server = await serve({ providers: [provider], sandbox, allowUnsandboxed: false });
  const { ok, native } = await server.asTenant('acme');
  const operators = join(scratch(), 'private.txt');
  writeFileSync(operators, '');

  const servers = {
    eyes: {
      type: 'stdio',
      command: './bin/server',
      args: [variable('PLUGIN_ROOT'), variable('HOME'), operators],
      env: { STATE: `${variable('PLUGIN_DATA')}/state` },
    },
    dies: { type: 'stdio', command: 'false' },
  };
  const files = [{ path: 'bin/server', content: SERVER }];
  const harness = await ok('POST', '/v1/harnesses', {
    base: 'codex',
    disabled_tools: ['apply_patch'],
    plugins: [plugin('orchard', { servers, skills: ['fruit'], files })],
  });
  const steps = [
    { mcp: { server: 'eyes', tool: 'look' } },
    { skill: { name: 'fruit' } },
    { write: { path: 'a.txt', content: 'a' } },
  ];
  const { state, error, all } = await runNatively(native, harness, script(...steps, { say: 'Done.' }));

  expect({ state, error }).toEqual({ state: 'succeeded' });
  const [looked, read, wrote] = all('tool.completed');
  expect(JSON.parse(looked.output)).toEqual({
    inRoot: true,
    other: variable('HOME'),
    data: ['state'],
    seesNamedFile: false,
  });
  expect(read.output).toContain('Mention kumquats.');
  expect(wrote.status).toBe('denied');
  expect(all('notice')).toContainEqual({
    code: 'MCP_SERVER_UNAVAILABLE',
    message: expect.stringContaining('"dies"'),
  });
});
