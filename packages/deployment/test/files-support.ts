import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { PROTOCOL_VERSION, ProtocolError } from '@harness-runtime/protocol';
import { createApp, listen } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished } from 'vitest';
import { openFiles } from '../src/files/files.ts';

export const ENCRYPTION_KEY = 'a key for tests, which is long enough';

const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export function scratch() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'files-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function sh(cwd, script, input?) {
  mkdirSync(cwd, { recursive: true });
  const env = { PATH: process.env.PATH, ...GIT_ENV };
  return execFileSync('sh', ['-ec', script], { cwd, env, input, encoding: 'utf8', stdio: 'pipe' });
}

export function filesUnder(directory) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Runs the text of each turn as a shell script in the workspace, and answers with its output. */
export function shellProvider(turns) {
  return {
    manifest: {
      id: 'shell',
      name: 'Shell',
      version: '1.0.0',
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['subprocess'],
      capabilities: {
        'execution.cancel': 'native',
        'policy.enforce': 'native',
        'input.file': 'native',
        'input.image': 'native',
      },
    },
    open: ({ host }) => ({
      async run(turn) {
        turns.push({ prompt: turn.prompt, images: turn.images });
        const call = { callId: 'call', name: 'sh', kind: 'execute', input: { command: turn.input } };
        await turn.emit({ type: 'tool.started', data: call });
        await turn.requestApproval(call);
        const child = await host.spawn({ command: 'sh', args: ['-ec', turn.input], env: GIT_ENV });
        turn.signal.addEventListener('abort', () => child.kill());
        for await (const chunk of child.stdout) {
          const data = { messageId: 'message', text: Buffer.from(chunk).toString() };
          await turn.emit({ type: 'output.text.delta', data });
        }
        const { exitCode, stderrTail } = await child.exited;
        if (exitCode !== 0) throw new ProtocolError('PROVIDER_ERROR', `The script failed: ${stderrTail}`);
      },
    }),
  };
}

/** A server whose tenant is the header `x-tenant`. A second one on the same `dataDir` is a restart. */
export async function serve({
  dataDir = scratch(),
  workspace = undefined,
  sandbox = undefined,
  store: shared = undefined,
  role = undefined,
  ...options
} = {}) {
  const host = createLocalHost({ dataDir, workspace, sandbox });
  const store = shared ?? (await openSqliteStore({ path: join(dataDir, 'store', 'test.db') }));
  const {
    files,
    handlers,
    close: closeFiles,
  } = await openFiles({ dataDir, host, store, encryptionKey: ENCRYPTION_KEY, ...options });
  const turns = [];
  const runtime = createRuntime({ providers: [shellProvider(turns)], host, files, store, role });
  const authenticate = (request) => request.headers.get('x-tenant') ?? 'default';
  const listener = await listen(createApp(runtime, { handlers, authenticate }));
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= closeFiles()
      .then(() => runtime.close())
      .then(listener.close)
      .then(host.close);
    return closing;
  };
  onTestFinished(close);

  const send = (path, init?) => fetch(listener.url + path, init);
  async function json(path, init?) {
    const response = await send(path, init);
    return { status: response.status, ...(response.status !== 204 && (await response.json())) };
  }
  function post(path, body, headers?) {
    const all = { 'content-type': 'application/json', ...headers };
    return json(path, { method: 'POST', body: JSON.stringify(body), headers: all });
  }
  async function text(path) {
    const response = await send(path);
    expect([path, response.status]).toEqual([path, 200]);
    return response.text();
  }
  function upload(name, content, type = '') {
    const body = new FormData();
    body.set('file', new File([content], name, { type }));
    return json('/v1/files', { method: 'POST', body });
  }
  async function converse(workspace?) {
    const conversation = await post('/v1/conversations', { workspace });
    expect(conversation).toMatchObject({ status: 201 });
    return conversation.id;
  }
  function start(conversationId, script, parts = [], headers?) {
    const input = [{ type: 'text', text: script }, ...parts];
    const request = { conversationId, providerId: 'shell', input, config: { policy: { default: 'allow' } } };
    return post('/v1/executions', request, headers);
  }
  async function finish(id) {
    const events = await Array.fromAsync(runtime.streamEvents(id));
    const artifacts = events.filter(({ type }) => type === 'artifact.created').map(({ data }) => data);
    const names = artifacts.map(({ name }) => name);
    return { ...(await runtime.getExecution(id)), events, artifacts, names };
  }
  async function run(conversationId, script, parts?) {
    const started = await start(conversationId, script, parts);
    expect(started).toMatchObject({ status: 202 });
    return finish(started.id);
  }
  async function firstOutput(id) {
    for await (const { type } of runtime.streamEvents(id)) if (type === 'output.text.delta') return;
  }
  const parts = { url: listener.url, dataDir, host, files, turns, close };
  return { ...parts, send, json, post, text, upload, converse, start, finish, run, firstOutput };
}
