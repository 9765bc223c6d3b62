import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installRelease, type Release } from '@harness-runtime/host';
import type { Tally } from '../chunks.ts';
import { readFrames } from '../http.ts';
import { AGENT, launch, newDirectory, type ServerProcess, type Target } from './target.ts';

export const PEER: Release = {
  npmPackage: '@sandbox-agent/cli-linux-x64',
  version: '0.4.2',
  executables: ['@sandbox-agent/cli-linux-x64/bin/sandbox-agent'],
};

/** A relay answers the prompt apart from its stream, so the stream is given this long to catch up. Not timed. */
const QUIET_MS = 300;

export async function startPeer(): Promise<Target> {
  const program = await installRelease(PEER);
  const home = newDirectory();
  const agents = join(home, '.local/share/sandbox-agent/bin/agent_processes');
  mkdirSync(agents, { recursive: true });
  writeFileSync(join(agents, 'mock-acp'), '#!/bin/sh\nexec "$BENCH_NODE" "$BENCH_AGENT"\n', { mode: 0o755 });
  return asTarget(
    await launch({
      home,
      command: (port) => [
        program,
        'server',
        '--no-telemetry',
        '--no-token',
        '--host',
        '127.0.0.1',
        '--port',
        port,
      ],
      // The first keeps it from downloading agents.
      env: { SANDBOX_AGENT_REQUIRE_PREINSTALL: '1', BENCH_NODE: process.execPath, BENCH_AGENT: AGENT },
      healthPath: '/v1/health',
    }),
  );
}

export async function startBarePipe(): Promise<Target> {
  const script = join(import.meta.dirname, '../bare-pipe.ts');
  return asTarget(
    await launch({
      home: newDirectory(),
      command: (port) => [process.execPath, script, port],
      healthPath: '/v1/health',
    }),
  );
}

function asTarget(server: ServerProcess): Target {
  const { http } = server;
  let lastId = 0;
  const call = (path: string, method: string, params: object): Promise<unknown> =>
    http.json(`${path}?agent=mock`, { jsonrpc: '2.0', id: ++lastId, method, params });

  async function startAgent(): Promise<string> {
    const path = `/v1/acp/agent${++lastId}`;
    await call(path, 'initialize', { protocolVersion: 1, clientCapabilities: {} });
    await call(path, 'session/new', { cwd: '/', mcpServers: [] });
    return path;
  }

  return {
    ...server,
    async openSession() {
      const path = await startAgent();
      let current: Tally | undefined;
      void readFrames<{ params?: { update?: { content: { text: string } } } }>(
        await http.open(path),
        ({ params }) => {
          if (params?.update) current?.add(params.update.content.text);
        },
      );
      return async (plan, tally) => {
        current = tally;
        await call(path, 'session/prompt', {
          sessionId: 'only',
          prompt: [{ type: 'text', text: JSON.stringify(plan) }],
        });
        for (let seen = -1; tally.delivered < plan.chunks && tally.delivered > seen; ) {
          seen = tally.delivered;
          await sleep(QUIET_MS);
        }
      };
    },
    async prepareIdleStreams() {
      const path = await startAgent();
      return () => http.open(path);
    },
  };
}
