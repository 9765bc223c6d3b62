import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readFrames } from '../http.ts';
import { AGENT, launch, newDirectory, type Target } from './target.ts';

const CHECKOUT = join(import.meta.dirname, '../..');
const CLI = join(CHECKOUT, 'packages/cli/src/main.ts');
export const KEY = 'key-for-the-benchmark';

export const BURST_PROVIDER = { burst: { type: 'acp', command: process.execPath, args: [AGENT] } };

export interface Frame {
  sequence: number;
  type: string;
  data: { id: string; text: string; error?: { message: string } };
}

export interface Ours extends Target {
  newConversation(): Promise<string>;
  /** Starts an execution, in a new conversation unless one is named, and gives the path of its events. */
  submit(request: object): Promise<string>;
  /** Throws on a gap, and unless the execution succeeds. */
  follow(path: string, onFrame?: (frame: Frame) => void): Promise<void>;
}

/** Puts the server on PostgreSQL. */
export interface ClusterNode {
  url: string;
  role: 'all' | 'api' | 'worker';
}

export const mockTask = (...script: object[]): object => ({
  providerId: 'mock',
  input: 'go',
  config: { options: { script } },
});

/** Builds the command as it is published, and gives its path. It lies in the checkout, where it finds its one add-on. */
export function buildCommand(): string {
  if (process.env.BENCH_COMMAND) return process.env.BENCH_COMMAND;
  const folder = join(CHECKOUT, 'node_modules/.cache/bench');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  const env = { ...process.env, NODE_ENV: 'production' };
  execFileSync(process.execPath, ['scripts/build.ts', join(folder, 'dist')], { cwd: CHECKOUT, env });
  return join(folder, 'dist/main.js');
}

/** `harness serve` as users get it: SQLite, a key, the sandbox, the gateway and the log on. */
export async function startOurs(
  config: object = {},
  home = newDirectory(),
  node?: ClusterNode,
  program = CLI,
): Promise<Ours> {
  const configPath = join(home, 'config.json');
  const sandbox = { mode: 'required', readable: [dirname(AGENT)] };
  writeFileSync(configPath, JSON.stringify({ providers: BURST_PROVIDER, sandbox, ...config }));
  const server = await launch({
    home,
    command: (port) => [
      process.execPath,
      program,
      'serve',
      '--port',
      port,
      '--data-dir',
      home,
      '--config',
      configPath,
      ...(node ? ['--store', node.url, '--role', node.role] : []),
    ],
    env: {
      HARNESS_ADMIN_KEY: KEY,
      ...(node && { HARNESS_ENCRYPTION_KEY: KEY.repeat(2) }),
      ...(process.env.BENCH_NODE_OPTIONS && { NODE_OPTIONS: process.env.BENCH_NODE_OPTIONS }),
    },
    headers: { authorization: `Bearer ${KEY}` },
    healthPath: node ? '/readyz' : '/healthz',
  });
  const { http } = server;
  const newConversation = async (): Promise<string> => (await http.json('/v1/conversations', {})).id;

  async function submit(request: object): Promise<string> {
    const conversation = 'conversationId' in request ? {} : { conversationId: await newConversation() };
    return `/v1/executions/${(await http.json('/v1/executions', { ...conversation, ...request })).id}/events`;
  }

  async function follow(path: string, onFrame?: (frame: Frame) => void): Promise<void> {
    let count = 0;
    let last: Frame | undefined;
    await readFrames<Frame>(await http.open(path), (frame) => {
      if (frame.sequence !== ++count) throw new Error(`Event ${count} of ${path} is missing.`);
      last = frame;
      onFrame?.(frame);
    });
    if (last?.type !== 'run.completed') throw new Error(`${path} ended with ${JSON.stringify(last)}`);
  }

  return {
    ...server,
    newConversation,
    submit,
    follow,
    async openSession() {
      const task = { conversationId: await newConversation(), providerId: 'burst' };
      await follow(await submit({ ...task, input: JSON.stringify({ chunks: 0 }) }));
      return async (plan, tally) =>
        follow(await submit({ ...task, input: JSON.stringify(plan) }), ({ type, data }) => {
          if (type.endsWith('.delta')) tally.add(data.text);
        });
    },
    async prepareIdleStreams() {
      const path = await submit(mockTask({ approval: { title: 'Wait' } }));
      return () => http.open(path);
    },
  };
}
