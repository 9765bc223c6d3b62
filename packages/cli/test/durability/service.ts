import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished } from 'vitest';
import { checkFold, checkLog } from '../../../conformance/src/server/check-log.ts';
import { DATABASE_FILE } from '../../src/defaults.ts';
import { newUser } from '../support.ts';

export const ADMIN_KEY = 'admin-key-of-the-tests';
export const ALLOW = { policy: { default: 'allow' } };
/** For what no event tells of, such as a process or a file. */
export const patiently = { timeout: 40_000, interval: 20 };
export const FAKE_AGENT = {
  type: 'acp',
  command: process.execPath,
  args: [join(import.meta.dirname, 'fake-agent.ts')],
};

/** `harness serve` on SQLite with a key, which keeps its port and its data directory across restarts. */
export async function startService(config = {}, { user: given, env = {}, under } = {}) {
  const user = given ?? (await newUser());
  const dataDir = join(user.root, 'data');
  const configFile = await user.write('harness.yaml', JSON.stringify(config));
  let port: number;
  let server: ReturnType<typeof user.start>;
  onTestFinished(() => server.stop('SIGINT'));

  function launch({ from = dataDir, under } = {}) {
    const args = ['serve', '--port', String(port), '--data-dir', from, '--config', configFile];
    server = user.start(args, { env: { HARNESS_ADMIN_KEY: ADMIN_KEY, ...env }, under });
    return server;
  }
  const start = (options = {}) => launch(options).printed(/Listening on/);

  // Below the range from which the system lends ports, so that nothing takes it between two servers.
  for (let listening = false; !listening; ) {
    port = randomInt(12_000, 30_000);
    listening = (await launch({ under }).printed(/Listening on|already in use/))[0] === 'Listening on';
  }
  const url = `http://127.0.0.1:${port}`;
  const connect = (options = {}) => createClient({ baseUrl: url, apiKey: ADMIN_KEY, ...options });
  const client = connect();
  const workspaceFile = ({ conversationId }, name) =>
    join(dataDir, 'conversations', conversationId, 'workspace', name);

  async function submit({ conversationId, ...request }) {
    conversationId ??= (await client.createConversation()).id;
    return client.startExecution({ conversationId, ...request });
  }

  /** Waits for the end, and holds the log to the rules that bind every log. */
  async function finish({ id }) {
    const events = await Array.fromAsync(client.streamEvents(id));
    const execution = await client.getExecution(id);
    checkLog(events);
    checkFold(execution, events);
    return { ...execution, events };
  }

  return {
    user,
    url,
    dataDir,
    client,
    connect,
    launch,
    start,
    submit,
    finish,
    workspaceFile,
    get server() {
      return server;
    },
    kill: () => server.stop('SIGKILL'),
    async crashAndRestart() {
      await server.stop('SIGKILL');
      await start();
    },
    complete: async (request) => finish(await submit(request)),
    /** The first event of a type. The stream is dropped on seeing it. */
    async until({ id }, type) {
      let last: unknown;
      for await (const event of client.streamEvents(id)) {
        if (event.type === type) return event;
        last = event;
      }
      throw new Error(`${id} ended without ${type}: ${JSON.stringify(last)}`);
    },
    /** The text of a file in the workspace, or `undefined`. */
    read: (execution, name) => readFile(workspaceFile(execution, name), 'utf8').catch(() => undefined),
    post: (path, body, headers = {}) =>
      fetch(url + path, {
        method: 'POST',
        headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
      }),
  };
}

/** For a server that has stopped. */
export function checkDatabase({ dataDir }) {
  const database = new DatabaseSync(join(dataDir, DATABASE_FILE), { readOnly: true });
  expect(database.prepare('pragma integrity_check').all()).toEqual([{ integrity_check: 'ok' }]);
  database.close();
}

/** Makes a restart fail the task, where it would go on. */
export const neverAgain = (task) => ({ ...task, config: { ...task.config, recovery: 'never' } });

export const mockTask = (...script) => ({ providerId: 'mock', input: 'go', config: { options: { script } } });

/** A task for the provider `fake`. See fake-agent.ts. */
export const fakeTask = (order) => ({ providerId: 'fake', input: `order: ${order}` });

export const dataOf = ({ events }, type) =>
  events.filter((event) => event.type === type).map(({ data }) => data);

export const textOf = (execution) =>
  dataOf(execution, 'output.text.delta')
    .map(({ text }) => text)
    .join('');

/** Processes are told apart by their arguments, since pids differ inside a namespace. */
export const commandLines = () =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .map((line) => line.trim());

export function uniqueSleep() {
  const command = `sleep 120.${randomInt(1e9, 1e10)}`;
  return { command, count: () => commandLines().filter((line) => line === command).length };
}
