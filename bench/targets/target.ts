import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Plan, Tally } from '../chunks.ts';
import { Http } from '../http.ts';

export const AGENT = join(import.meta.dirname, '../burst-agent.ts');

/** Runs one turn on an agent process that is already warm. */
export type Turn = (plan: Plan, tally: Tally) => Promise<void>;

export interface Target extends ServerProcess {
  openSession(): Promise<Turn>;
  /** Gives a function that opens one more stream on which nothing happens. */
  prepareIdleStreams(): Promise<() => Promise<IncomingMessage>>;
}

export interface ServerProcess {
  http: Http;
  pid: number;
  startMs: number;
  /** Resident memory in KiB, now or at its highest. */
  memory(field?: 'VmRSS' | 'VmHWM'): number;
  stop(): Promise<void>;
}

interface Launch {
  home: string;
  command(port: string): [program: string, ...args: string[]];
  env?: Record<string, string>;
  headers?: Record<string, string>;
  healthPath: string;
}

export function newDirectory(): string {
  const path = mkdtempSync(join(tmpdir(), 'harness-bench-'));
  process.once('exit', () => rmSync(path, { recursive: true, force: true }));
  return path;
}

export async function launch({ home, command, env, headers, healthPath }: Launch): Promise<ServerProcess> {
  const port = await freePort();
  const [program, ...args] = command(String(port));
  const logPath = join(home, 'server.log');
  const log = openSync(logPath, 'a');
  const began = performance.now();
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['ignore', log, log],
  });
  const exited = once(child, 'exit');
  const kill = (): void => void child.kill('SIGKILL');
  // Before its directory is removed, which fails while it writes there.
  process.prependOnceListener('exit', kill);

  const http = new Http(`http://127.0.0.1:${port}`, headers);
  while (!(await http.json(healthPath).catch(() => undefined))) {
    if (child.exitCode !== null)
      throw new Error(`${program} did not start:\n${readFileSync(logPath, 'utf8')}`);
    await sleep(5);
  }
  return {
    http,
    pid: Number(child.pid),
    startMs: performance.now() - began,
    memory: (field = 'VmRSS') =>
      Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(`${field}:\\s*(\\d+)`)?.[1]),
    async stop() {
      http.close();
      child.kill('SIGINT');
      const timer = setTimeout(kill, 10_000);
      await exited;
      clearTimeout(timer);
      process.off('exit', kill);
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
