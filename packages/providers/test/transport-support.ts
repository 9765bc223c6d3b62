import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { createClient } from '@harness-runtime/sdk';
import { createApp, listen, requireKey } from '@harness-runtime/server';
import { afterAll, onTestFinished } from 'vitest';

export const KEY = 'key-of-the-test-server';
export const ALLOW = { policy: { default: 'allow' } };

/** A host for one test file, with the system's programs alone on its PATH. */
export async function hostForFile({ sandboxed = false } = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), 'transport-test-'));
  const { sandbox } = sandboxed ? await openSandbox({}) : {};
  const host = createLocalHost({ dataDir, env: { PATH: '/usr/bin:/bin' }, sandbox });
  afterAll(async () => {
    await host.close();
    await rm(dataDir, { recursive: true, force: true });
  });
  return host;
}

export async function serve(providers, host?, whenDone = onTestFinished) {
  const runtime = createRuntime({ providers, host });
  const listener = await listen(createApp(runtime, { authenticate: requireKey(KEY) }));
  whenDone(async () => {
    await runtime.close();
    await listener.close();
  });
  return { url: listener.url, client: createClient({ baseUrl: listener.url, apiKey: KEY }) };
}

/** One conversation with a provider, behind a server of its own. */
export async function chatWith(provider, host?) {
  const { client } = await serve([provider], host);
  const { id: conversationId } = await client.createConversation();
  const providerId = provider.manifest.id;

  async function send(input, config = {}, onEvent = (_event) => {}) {
    const request = { conversationId, providerId, input, config: { ...ALLOW, ...config } };
    const { id } = await client.startExecution(request);
    const events = [];
    for await (const event of client.streamEvents(id)) {
      events.push(event);
      await onEvent(event);
    }
    const all = (type) => events.filter((event) => event.type === type).map(({ data }) => data);
    return { ...(await client.getExecution(id)), all, notices: all('notice').map(({ code }) => code) };
  }

  const workspace = host && (await host.workspaceOf(conversationId)).path;
  return { client, send, workspace };
}
