import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, globSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import pg from 'pg';

const NOBODY = 65534;
const searched = ['/usr/lib/postgresql/*/bin', ...(process.env.PATH ?? '').split(delimiter)];
const [initdb = ''] = searched.flatMap((directory) => globSync(join(directory, 'initdb')));

/** Why tests that need PostgreSQL skip, if they do. */
export const withoutPostgres = initdb
  ? undefined
  : 'PostgreSQL is not installed (apt-get install postgresql)';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A throwaway cluster on a free loopback port. Only a `durable` one waits for the disk. */
export async function startPostgres({ durable = false } = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'postgres-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(directory, user.uid, user.gid);
  const options = { ...user, cwd: directory, env: {} };
  const data = join(directory, 'data');
  execFileSync(initdb, ['-D', data, '-U', 'harness', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const port = await freePort();
  const urlOf = (database: string) => `postgres://harness@127.0.0.1:${port}/${database}`;
  const settings = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', fsync: durable };
  const args = [
    '-D',
    data,
    ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
  ];
  let server: ChildProcess;
  let databases = 0;

  async function start() {
    server = spawn(join(dirname(initdb), 'postgres'), args, {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    await new Promise<void>((resolve, reject) => {
      let log = '';
      server.stderr?.on('data', (chunk) => {
        log = (log + chunk).slice(-4000);
        if (log.includes('ready to accept connections')) resolve();
      });
      server.on('exit', () => reject(new Error(`PostgreSQL exited: ${log}`)));
    });
  }

  /** With no checkpoint, so the next start recovers as from a crash. */
  async function crash() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill('SIGQUIT');
    await once(server, 'exit');
  }

  async function connect(url: string) {
    const client = new pg.Client(url);
    await client.connect();
    return client;
  }

  async function query(url: string, text: string, values?: unknown[]) {
    const client = await connect(url);
    return client
      .query(text, values)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  }

  await start();
  return {
    port,
    data,
    start,
    crash,
    connect,
    query,
    /** Gives the URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${++databases}`;
      await query(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      await crash();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
