import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import { createLocalHost } from '@harness-runtime/host';
import { createApp } from '@harness-runtime/server';
import { expect, onTestFinished } from 'vitest';
import { createDeployment } from '../src/index.ts';
import { ENCRYPTION_KEY, scratch, sh, shellProvider } from './files-support.ts';

export const SECRET = 'tok_5f2c9e71ab34d086c1';
export const ADMIN_KEY = 'an-admin-key-that-only-these-tests-use';

/** A repository under `root` that ignores `node_modules`. */
export function repository(root) {
  const path = join(root, 'app');
  sh(
    path,
    'git init -qb main; echo node_modules > .gitignore; echo one word > tracked; git add .; git commit -qm one',
  );
  return { git: { url: path } };
}

/** A whole deployment, whose provider `shell` runs each task as a script. */
export async function deploy({ dataDir = scratch(), sandbox = undefined, providers = [], ...options } = {}) {
  const host = createLocalHost({ dataDir, sandbox });
  const turns = [];
  const { runtime, ...served } = await createDeployment({
    providers: [shellProvider(turns), ...providers],
    host,
    dataDir,
    store: createMemoryStore(),
    encryptionKey: ENCRYPTION_KEY,
    adminKey: ADMIN_KEY,
    ...options,
  });
  const close = () => runtime.close().then(host.close);
  onTestFinished(close);
  const app = createApp(runtime, served);

  async function call(method, path, body?, headers?) {
    const response = await app.fetch(
      new Request(`http://localhost/v1${path}`, {
        method,
        body: body && JSON.stringify(body),
        headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json', ...headers },
      }),
    );
    const etag = response.headers.get('etag');
    return { status: response.status, etag, ...(response.status !== 204 && (await response.json())) };
  }
  const save = (environment, id = 'dev') => call('PUT', `/environments/${id}`, environment);
  async function converse(environment, workspace?) {
    expect(await save(environment)).toMatchObject({ status: 200 });
    return (await runtime.createConversation({ environmentId: 'dev', workspace })).id;
  }
  function start(conversationId, input, config = {}) {
    const all = { policy: { default: 'allow' }, ...config };
    return runtime.startExecution({ conversationId, providerId: 'shell', input, config: all });
  }
  async function finish(id) {
    const events = await Array.fromAsync(runtime.streamEvents(id));
    const dataOf = (type) => events.filter((event) => event.type === type).map(({ data }) => data);
    return {
      ...(await runtime.getExecution(id)),
      events,
      commands: dataOf('setup.started').map(({ command }) => command),
      setupOutput: dataOf('setup.output.delta')
        .map(({ text }) => text)
        .join(''),
      notices: dataOf('notice'),
      changed: dataOf('artifact.created').map(({ name }) => name),
    };
  }
  const run = async (...given) => finish((await start(...given)).id);
  async function outputBegins(id) {
    for await (const { type } of runtime.streamEvents(id)) if (type === 'setup.output.delta') return;
  }
  return { runtime, host, dataDir, turns, close, call, save, converse, start, finish, run, outputBegins };
}
