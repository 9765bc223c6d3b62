import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { findHarness } from '../src/catalogue/index.ts';
import { conversation } from './acp-support.ts';

const command = fileURLToPath(new URL('hermes-stand-in.ts', import.meta.url));
const endpoint = { baseUrl: 'http://127.0.0.1:9/v1', apiKey: 'test-key' };
const hermes = (options = {}) => findHarness('hermes').create({ command, ...options });

describe('the Hermes entry, against a stand-in', () => {
  test('passes the endpoint, model, instructions, skills and MCP servers', async () => {
    const chat = await conversation(hermes({ endpoint }));
    const session = await chat.open({
      model: 'hermes-4',
      instructions: 'Be brief.',
      skills: [{ name: 'greet', files: [{ path: 'SKILL.md', content: 'Say hello.' }] }],
      mcpServers: { words: { type: 'stdio', command: 'node', args: [], env: { WORD: 'one' } } },
    });
    expect(JSON.parse((await session.run('settings')).messages[0])).toEqual({
      args: ['acp'],
      config: {
        model: { default: 'hermes-4', provider: 'custom', base_url: endpoint.baseUrl, api_key: 'test-key' },
        approvals: { mode: 'manual' },
      },
      soul: 'Be brief.',
      skill: 'Say hello.',
      mcpServers: [
        {
          name: 'words',
          command: '/bin/sh',
          args: expect.arrayContaining(['node']),
          env: [{ name: 'WORD', value: 'one' }],
        },
      ],
    });
  });

  test('names no provider without an endpoint, and restores no session with old settings', async () => {
    const chat = await conversation(hermes());
    await (await chat.open({ model: 'first', instructions: 'Be brief.' })).run('Hello.');
    const session = await chat.open({ model: 'second' });
    const { config, soul } = JSON.parse((await session.run('settings')).messages[0]);
    expect([session.resumed, config.model, soul]).toEqual([false, { default: 'second' }, '']);
  });

  test('reports a command once and whole, escapes a slash, and fails on a model error', async () => {
    const session = await (await conversation(hermes({ endpoint }))).open();
    const long = `echo ${'word '.repeat(30)}`;
    const { data } = await session.run(`run ${long}`);
    expect(data('tool.started')).toMatchObject([
      { name: 'terminal', kind: 'execute', input: { command: long } },
    ]);
    expect(data('tool.completed')).toMatchObject([{ status: 'succeeded', output: 'allow_once' }]);
    expect((await session.run('/reset')).messages).toEqual(['Message:\n/reset']);
    const { error, messages } = await session.run('HTTP 401: Incorrect API key');
    expect([error.code, messages]).toEqual(['MODEL_AUTH', []]);
  });

  test('reads its version, and claims no policy', async () => {
    const provider = hermes({ endpoint });
    const { readiness } = await provider.probe((await conversation(provider)).localHost);
    expect(readiness).toMatchObject({ installed: true, version: '0.23.5' });
    expect(provider.manifest.capabilities['policy.enforce']).toBe('unsupported');
  });
});
