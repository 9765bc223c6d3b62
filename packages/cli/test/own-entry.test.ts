import { expect, test } from 'vitest';
import { ALLOW, startService } from './durability/service.ts';
import { newUser } from './support.ts';

const SHOW = `
import { readFileSync, readdirSync } from 'node:fs';
const { HOME, URL, KEY } = process.env;
const read = (name) => readFileSync(HOME + '/' + name, 'utf8');
const files = { notes: read('notes.md'), json: JSON.parse(read('a.json')), toml: read('a.toml'), skills: readdirSync(HOME + '/skills') };
console.log(JSON.stringify({ args: process.argv.slice(2), URL, KEY, ...files }));
`;

test('an entry in the config file configures its program, and leaves out what a request does not set', async () => {
  const user = await newUser();
  const mine = {
    type: 'command',
    command: process.execPath,
    endpoint: 'main',
    modelApis: ['openai-chat'],
    args: [await user.write('show.mjs', SHOW), ['--model', '{{model}}']],
    env: { URL: '{{baseUrl}}', KEY: '{{apiKey}}' },
    files: {
      'notes.md': 'Notes: {{instructions}}',
      'a.json': { servers: '{{mcpServers}}', fixed: true },
      'a.toml': { model: '{{model}}' },
    },
    skills: { folder: 'skills' },
  };
  const endpoints = { main: { api: 'openai-chat', baseUrl: 'http://127.0.0.1:1/v1', apiKeyEnv: 'REAL' } };
  const service = await startService({ providers: { mine }, endpoints }, { user, env: { REAL: 'real-key' } });
  const task = { providerId: 'mine', input: 'go' };
  const config = {
    ...ALLOW,
    model: 'a "b"\nc = 1',
    instructions: '{{apiKey}} $&',
    skills: [
      { name: 'one', files: [{ path: 'SKILL.md', content: '---\nname: one\ndescription: One\n---\n' }] },
    ],
    mcpServers: { tool: { command: 'true' } },
  };
  const full = await service.complete({ ...task, config });
  const launch = [/launch\.sh$/, /tool$/, /workspace$/, /^true$/].map((part) => expect.stringMatching(part));
  expect(JSON.parse(full.finalOutput)).toEqual({
    args: ['--model', config.model],
    URL: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d{2,}\/v1$/),
    KEY: expect.not.stringContaining('real-key'),
    notes: 'Notes: {{apiKey}} $&',
    json: { servers: { tool: { type: 'stdio', command: '/bin/sh', args: launch, env: {} } }, fixed: true },
    toml: 'model = "a \\"b\\"\\nc = 1"\n',
    skills: ['one'],
  });
  const bare = await service.complete({ ...task, conversationId: full.conversationId, config: ALLOW });
  expect(JSON.parse(bare.finalOutput)).toMatchObject({
    args: [],
    notes: '',
    json: { fixed: true },
    skills: [],
  });
});

test('a file that a request names as its model is not shown to the sandbox', async ({ skip }) => {
  const user = await newUser();
  const secret = await user.write('secret.txt', 'private');
  const service = await startService(
    { providers: { mine: { type: 'command', command: 'cat', args: ['{{model}}'] } } },
    { user },
  );
  const { capabilities } = await service.client.getProvider('mine');
  skip(!capabilities['extension.sandbox'], 'There is no sandbox');
  const { error } = await service.complete({
    providerId: 'mine',
    input: 'go',
    config: { ...ALLOW, model: secret },
  });
  expect(error.message).toContain('No such file');
});

test('a missing harness says how to install it', async () => {
  const mine = { type: 'acp', command: 'absent', installHint: 'pipx install absent' };
  const service = await startService({ providers: { mine } });
  for (const [providerId, command] of [
    ['qwen', 'harness install qwen'],
    ['mine', 'pipx install absent'],
  ]) {
    await expect(service.submit({ providerId, input: 'go', config: ALLOW })).rejects.toMatchObject({
      code: 'PROVIDER_UNAVAILABLE',
      message: expect.stringContaining(command),
    });
  }
});
