import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { findHarness } from '../src/catalogue/index.ts';
import { searchPath } from './search-path.ts';

const SERVER_FILE = join(import.meta.dirname, 'acp-mcp-server.ts');

test.each([
  ['claude-code', ''],
  ['opencode', '/v1'],
])(
  'a deny rule holds for an MCP tool that %s renames for its model',
  { timeout: 180_000 },
  async (providerId, basePath) => {
    const { create, release } = findHarness(providerId);
    const dataDir = await mkdtemp(join(tmpdir(), 'renamed-tools-'));
    const model = await startScriptedModel();
    const host = createLocalHost({ dataDir, env: { PATH: await searchPath() } });
    const endpoint = { baseUrl: model.url + basePath, apiKey: 'scripted' };
    const provider = create({ command: await installRelease(release), endpoint, model: 'first-model' });
    const runtime = createRuntime({ providers: [provider], host });
    onTestFinished(async () => {
      await runtime.close();
      await Promise.all([host.close(), model.close()]);
      await rm(dataDir, { recursive: true, force: true });
    });

    const serving = (tool) => ({ command: process.execPath, args: [SERVER_FILE, tool] });
    const config = {
      mcpServers: { google: serving('gmail.send'), other: serving('gmail.send') },
      policy: { default: 'allow', rules: [{ match: 'mcp__google__gmail.send', decision: 'deny' }] },
    };
    const input = script(...['google', 'other'].map((server) => ({ mcp: { server, tool: 'gmail_send' } })));
    const { id: conversationId } = await runtime.createConversation();
    const { id } = await runtime.startExecution({ conversationId, providerId, input, config });
    const events = await Array.fromAsync(runtime.streamEvents(id));
    expect((await runtime.getExecution(id)).error).toBeUndefined();
    const completed = events.filter(({ type }) => type === 'tool.completed');
    expect(completed.map(({ data }) => data.status)).toEqual(['denied', 'succeeded']);
  },
);
