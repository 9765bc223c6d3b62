import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { onTestFinished } from 'vitest';
import { agent } from '../src/index.ts';

export const call = (name, input = {}) => ({ tool: { name, input } });

export const codesOf = ({ all }) => all('notice').map(({ code }) => code);

export async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** One conversation with the agent on the scripted model, in a workspace that holds `files`. */
export async function setUp({
  files = {},
  mode,
  network,
  sandboxLimits,
  limits,
  api,
  modelLimits,
  ...options
} = {}) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'agent-test-')));
  const workspace = join(root, 'project');
  const write = async (path, content) => {
    await mkdir(dirname(join(workspace, path)), { recursive: true });
    await writeFile(join(workspace, path), content);
  };
  await mkdir(workspace);
  for (const [path, content] of Object.entries(files)) await write(path, content);
  const { sandbox } = await openSandbox({ mode, network, limits: sandboxLimits });
  const host = createLocalHost({
    dataDir: join(root, 'data'),
    workspace,
    env: { PATH: '/usr/bin:/bin' },
    sandbox,
  });
  const model = await startScriptedModel({ limits: modelLimits });
  const baseUrl = api === 'anthropic' || api === 'gemini' ? model.url : `${model.url}/v1`;
  const provider = agent({ endpoint: { api, baseUrl }, ...options });
  const runtime = createRuntime({ providers: [provider], host, limits });
  onTestFinished(async () => {
    await runtime.close();
    await Promise.all([host.close(), model.close()]);
    await rm(root, { recursive: true, force: true });
  });
  const { id: conversationId } = await runtime.createConversation();

  /** `task` is the steps of a script, or a prompt. With `respond`, the policy is the default one, which asks. */
  async function run(task, { config, respond, onEvent } = {}) {
    const { id } = await runtime.startExecution({
      conversationId,
      providerId: 'agent',
      input: typeof task === 'string' ? task : script(...task),
      config: { ...(!respond && { policy: { default: 'allow' } }), ...config },
    });
    const events = [];
    for await (const event of runtime.streamEvents(id)) {
      events.push(event);
      await onEvent?.(event);
      if (event.type !== 'action.required' || onEvent) continue;
      const response = await respond(event.data);
      await (response ? runtime.respondToAction(id, event.data.id, response) : runtime.cancelExecution(id));
    }
    const all = (type) => events.filter((event) => event.type === type).map(({ data }) => data);
    const calls = all('tool.started').map((started) => ({
      ...started,
      ...all('tool.completed').find(({ callId }) => callId === started.callId),
    }));
    return { ...(await runtime.getExecution(id)), all, calls, outputs: calls.map(({ output }) => output) };
  }

  return {
    root,
    workspace,
    runtime,
    run,
    write,
    read: (path) => readFile(join(workspace, path), 'utf8'),
    lastRequest: () => model.requests.at(-1).body,
    requests: model.requests,
  };
}

/** For a test of what the model is sent or answers, since a sandbox would take most of its time. */
export const setUpUnconfined = (options = {}) => setUp({ mode: 'off', ...options });
