import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { Environment } from './environment.ts';
import type { ProcessEntry } from './process-table.ts';
import { handOver } from './real-directory.ts';

/** The first after the standard streams. */
export const FIRST_DESCRIPTOR = 3;

export interface Launch {
  /** Absolute path. */
  program: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  /** Real paths, which the program finds open from descriptor 3 on. It does not start if one leads through a link. */
  directories?: readonly string[];
  /** The program can read each from a pipe. Their descriptors follow those of `directories`. */
  inputs?: readonly Uint8Array[];
  /** A command that runs its arguments in the namespaces where the program belongs. Its containment starts there too. */
  through?: readonly string[] | undefined;
}

/** A way to start a program such that everything it starts in turn can be ended. */
export interface Containment {
  readonly kind: 'pid-namespace' | 'marker';
  start(launch: Launch): Promise<ProcessTree>;
}

export interface ProcessTree {
  readonly root: ChildProcessWithoutNullStreams;
  /** Picks the root and its descendants, orphans included, from a table of all processes. */
  members(table: ProcessEntry[]): ProcessEntry[];
  /** Resolves once the root and every descendant is gone. Called once; never rejects. */
  end(): Promise<void>;
}

/** A session of its own keeps the terminal's Ctrl-C away from the child. */
export async function spawnDetached(launch: Launch): Promise<ChildProcessWithoutNullStreams> {
  const { cwd, env, directories = [], inputs = [], through = [] } = launch;
  const [program = '', ...args] = [...through, launch.program, ...launch.args];
  const child = handOver(directories, (stdio) =>
    spawn(program, args, {
      cwd,
      env,
      stdio: [...stdio, ...inputs.map(() => 'pipe' as const)],
      detached: true,
    }),
  ) as ChildProcessWithoutNullStreams;
  await once(child, 'spawn');
  // A broken pipe or a refused signal shows through the exit, and must not crash the server.
  for (const emitter of [child, child.stdin, child.stdout, child.stderr]) emitter.on('error', () => {});
  for (const [index, input] of inputs.entries()) {
    const pipe = child.stdio[FIRST_DESCRIPTOR + directories.length + index] as Writable;
    pipe.on('error', () => {}).end(input, () => pipe.destroy());
  }
  return child;
}
