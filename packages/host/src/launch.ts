import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from './environment.ts';

export interface Launch {
  /** Absolute path. */
  program: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
}

/** A way to start a program such that everything it starts in turn can be ended. */
export interface Containment {
  readonly kind: 'pid-namespace' | 'marker';
  start(launch: Launch): Promise<ProcessTree>;
}

export interface ProcessTree {
  readonly root: ChildProcessWithoutNullStreams;
  /** Resolves once the root and every descendant is gone. Called once; never rejects. */
  end(): Promise<void>;
}

/** A session of its own keeps the terminal's Ctrl-C away from the child. */
export async function spawnDetached(launch: Launch): Promise<ChildProcessWithoutNullStreams> {
  const child = spawn(launch.program, launch.args, { cwd: launch.cwd, env: launch.env, detached: true });
  await once(child, 'spawn');
  // A broken pipe or a refused signal shows through the exit, and must not crash the server.
  for (const emitter of [child, child.stdin, child.stdout, child.stderr]) emitter.on('error', () => {});
  return child;
}
