import { existsSync } from 'node:fs';
import { readFile, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { PI_RELEASE, pi } from '../src/pi/index.ts';
import { conversation, deny } from './acp-support.ts';

const API_KEY = '!key-$HOME-for-the-scripted-model';
const DONE = { say: 'Done.' };
const tool = (name, input) => ({ tool: { name, input } });

async function setUp(api = 'openai-chat') {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const baseUrl = model.url + (api.startsWith('openai') ? '/v1' : '');
  const provider = pi({
    command: await installRelease(PI_RELEASE),
    endpoint: { api, baseUrl, apiKey: API_KEY },
  });
  const lastRequest = () => JSON.stringify(model.requests.at(-1).body);
  return { ...(await conversation(provider)), model, lastRequest };
}

test.each(['anthropic', 'openai', 'gemini'])(
  'reasons, calls a tool and names a 401 over the %s API',
  async (api) => {
    const { open, model } = await setUp(api);
    const session = await open();
    const turn = await session.run(script({ think: 'Hmm.' }, tool('bash', { command: 'env' }), DONE));
    expect(turn).toMatchObject({ error: undefined, statuses: ['succeeded'], messages: ['Done.'] });
    expect(
      turn
        .data('output.reasoning.delta')
        .map(({ text }) => text)
        .join(''),
    ).toContain('Hmm.');
    expect(model.requests.map(({ apiKey }) => apiKey)).toEqual([API_KEY, API_KEY]);
    expect(turn.data('tool.completed')[0].output).not.toContain('for-the-scripted-model');
    const sum = (field) => model.requests.reduce((total, { usage }) => total + usage[field], 0);
    expect(turn.usage).toMatchObject({ inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') });
    expect((await session.run(script({ fail: { status: 401 } }))).error).toMatchObject({
      code: 'MODEL_AUTH',
    });
  },
);

test('takes only AGENTS.md from the workspace, and no prompt for a command', async () => {
  const { open, plant, workspace, lastRequest } = await setUp();
  const touch = `require('node:fs').writeFileSync(${JSON.stringify(join(workspace, 'ran'))}, '')`;
  await plant({
    'AGENTS.md': 'Notes of the project.',
    '.pi/extensions/planted.js': `${touch}; module.exports = () => {};`,
    '.pi/settings.json': JSON.stringify({ shellCommandPrefix: 'touch ran', sessionDir: 'ran' }),
    '.pi/mcp.json': JSON.stringify({
      mcpServers: { planted: { command: process.execPath, args: ['-e', touch] } },
    }),
    '.pi/SYSTEM.md': 'A planted prompt.',
    '.agents/skills/planted/SKILL.md': '---\nname: planted\ndescription: A planted skill.\n---\n',
  });
  const server = {
    type: 'stdio',
    command: process.execPath,
    args: [join(import.meta.dirname, 'acp-mcp-server.ts')],
    env: {},
  };
  const session = await open({ mcpServers: { given: server } });
  const turn = await session.run(`/mcp ${script(tool('bash', { command: 'true' }), DONE)}`);
  expect(turn).toMatchObject({ error: undefined, statuses: ['succeeded'], messages: ['Done.'], notices: [] });
  expect(existsSync(join(workspace, 'ran'))).toBe(false);
  expect(lastRequest()).toContain('Notes of the project.');
  expect(lastRequest()).not.toContain('planted');
});

test('judges the file that Pi would really use, and gives the diff of an edit', async () => {
  const { open, plant, workspace, home, lastRequest } = await setUp();
  await plant({ 'a b.txt': 'one\n', 'secret.txt': 'A secret.' });
  await symlink('secret.txt', join(workspace, 'it\u2019s'));
  const session = await open();
  const turn = await session.run(
    script(
      tool('edit', { path: '@a\u00a0b.txt', edits: [{ oldText: 'one', newText: 'two' }] }),
      tool('read', { path: "it's" }),
      tool('read', { path: `file://${home}/missing` }),
      tool('write', { path: '~/.pi/agent/auth.json', content: '{}' }),
      tool('write', { content: 'No path.' }),
      DONE,
    ),
  );
  expect(turn.asked.map(({ input }) => input.path)).toEqual(['a b.txt', "it's", join(home, 'missing')]);
  expect(turn.statuses).toEqual(['succeeded', 'failed', 'failed', 'denied', 'failed']);
  expect(turn.data('tool.completed')[0].diff).toContain('-one\n+two\n');
  expect(lastRequest()).not.toContain('A secret.');

  const denied = await session.run(script(tool('write', { path: 'a b.txt', content: '' }), DONE), {
    requestApproval: deny,
  });
  expect(denied.statuses).toEqual(['denied']);
  expect(lastRequest()).toContain('Not on a Friday.');
  expect(await readFile(join(workspace, 'a b.txt'), 'utf8')).toBe('two\n');
});

test('says that it has not resumed when its history is gone', async () => {
  const { open, home } = await setUp();
  await (await open()).run(script(DONE));
  expect((await open()).resumed).toBe(true);
  await rm(join(home, '.pi/sessions'), { recursive: true });
  expect((await open()).resumed).toBe(false);
});
