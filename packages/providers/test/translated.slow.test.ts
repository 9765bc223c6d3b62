import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { createLocalHost, installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { createGateway, createLedger } from '../../deployment/src/internal.ts';
import { findHarness } from '../src/catalogue/index.ts';
import { searchPath } from './search-path.ts';

const MODEL = 'acme/coder:8b';
/** Well below the window that any of the three would assume. */
const WINDOW = 120_000;

/** A server of Chat Completions with one model. It is the scripted model, but can say that the window is nearly full. */
async function localServer(modelUrl) {
  const local = { isNearlyFull: false };
  const server = createServer(async (request, response) => {
    if (request.method === 'GET')
      return response.end(JSON.stringify({ data: [{ id: MODEL, max_model_len: WINDOW }] }));
    const headers = { 'content-type': 'application/json', authorization: 'Bearer scripted' };
    const reply = await fetch(modelUrl + request.url, { method: 'POST', headers, body: await text(request) });
    const events = await reply.text();
    const usage = `"prompt_tokens":${WINDOW - 10_000}`;
    response
      .writeHead(reply.status)
      .end(local.isNearlyFull ? events.replace(/"prompt_tokens":\d+/, usage) : events);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(local, { url: `http://127.0.0.1:${server.address().port}/v1` });
}

test.each([
  ['claude-code', ['Edit', 'TodoWrite', 'WebFetch']],
  ['codex', ['apply_patch', 'exec_command']],
  ['gemini', ['replace', 'run_shell_command']],
])(
  '%s gives a model that it does not know its tools, compacts for its window, and can go back to its own vendor',
  { timeout: 180_000 },
  async (providerId, tools) => {
    const {
      create,
      release,
      modelApis: [api],
    } = findHarness(providerId);
    const dataDir = await mkdtemp(join(tmpdir(), 'translated-'));
    const model = await startScriptedModel();
    const local = await localServer(model.url);
    const host = createLocalHost({ dataDir, env: { PATH: await searchPath() } });
    const store = createMemoryStore();
    const endpoints = {
      local: { api: 'openai-chat', baseUrl: local.url },
      own: { api, baseUrl: api === 'openai' ? `${model.url}/v1` : model.url, apiKey: 'scripted' },
    };
    const { gateway, close } = await createGateway({
      store,
      ledger: createLedger({ store }).ledger,
      endpoints,
    });
    const providers = [create({ command: await installRelease(release) })];
    const runtime = createRuntime({ providers, host, store, gateway });
    onTestFinished(async () => {
      await runtime.close();
      await Promise.all([host.close(), model.close(), close()]);
      await rm(dataDir, { recursive: true, force: true });
    });
    const { id: conversationId } = await runtime.createConversation();
    async function run(endpoint, input) {
      const before = model.requests.length;
      const config = { endpoint, policy: { default: 'allow' } };
      const { id } = await runtime.startExecution({ conversationId, providerId, input, config });
      const events = await Array.fromAsync(runtime.streamEvents(id));
      const notices = events.filter(({ type }) => type === 'notice').map(({ data }) => data);
      return { ...(await runtime.getExecution(id)), notices, requests: model.requests.slice(before) };
    }

    const first = await run(
      'local',
      script({ think: 'Hmm.', run: 'echo hi' }, { think: 'So.', say: 'Done.' }),
    );
    expect(first).toMatchObject({ finalOutput: 'Done.', notices: [], effectiveConfig: { model: MODEL } });
    expect(first.requests[0].body.tools.map((tool) => tool.function.name)).toEqual(
      expect.arrayContaining(tools),
    );

    const atHome = await run('own', script({ recall: 'Done.' }));
    expect(atHome).toMatchObject({ finalOutput: 'remembered' });
    expect(atHome.requests.map((request) => request.model)).not.toContain(MODEL);
    expect(atHome.requests.filter(({ rawBody }) => rawBody.includes('"HRT1'))).toEqual([]);

    local.isNearlyFull = true;
    await run('local', `${'long '.repeat(8000)} ${script({ say: 'Noted.' })}`);
    local.isNearlyFull = false;
    const last = await run('local', script({ say: 'Again.' }));
    expect(last.finalOutput).toBe('Again.');
    expect(last.notices.map(({ code }) => code)).toContain('CONTEXT_COMPACTED');
    expect(new Set(last.requests.map((request) => request.model))).toEqual(new Set([MODEL]));
  },
);
