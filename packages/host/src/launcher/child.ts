// The launcher loads this file, and must stay small: import nothing here but Node's own modules.
import { type Serializable, spawn } from 'node:child_process';
import type { Socket as DatagramSocket } from 'node:dgram';
import { once } from 'node:events';
import { closeSync, constants, existsSync, openSync, readlinkSync } from 'node:fs';
import type { Server, Socket } from 'node:net';

/** The first after the standard streams. */
export const FIRST_DESCRIPTOR = 3;

/** The code of the error for one of `directories` that leads through a link. The error has its `path`. */
export const REDIRECTED = 'REDIRECTED';

export interface ChildOptions {
  /** Absolute path. */
  program: string;
  args: readonly string[];
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  /** Real paths, which the program finds open from descriptor 3 on. It does not start if one leads through a link. */
  directories?: readonly string[] | undefined;
  /** Their descriptors follow those of `directories`. One that has gone is empty. */
  files?: readonly string[] | undefined;
  /** The program can read each from a pipe. Their descriptors come last. */
  inputs?: readonly Uint8Array[] | undefined;
}

export type Handle = Socket | Server | DatagramSocket;

/** Hears a program that is Node itself, and calls `process.send`. */
export type MessageListener = (message: Serializable, handle: Handle | undefined) => void;

export interface Exit {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
}

/** A process in a session of its own, which keeps the terminal's Ctrl-C away from it. No promise here rejects. */
export interface Child {
  readonly pid: number;
  readonly stdin: Socket;
  readonly stdout: Socket;
  readonly stderr: Socket;
  readonly exited: Promise<Exit>;
  kill(signal: NodeJS.Signals): void;
  /** For a child that was started with a `MessageListener`. */
  send(message: Serializable): void;
  /** Whether waiting for its exit keeps this process alive, as it does at first. */
  setRef(isRef: boolean): void;
}

/** Forks this very process, which blocks it for longer the more memory it has. */
export async function forkChild(options: ChildOptions, onMessage?: MessageListener): Promise<Child> {
  const { program, args, cwd, env, directories = [], files = [], inputs = [] } = options;
  const child = withDescriptors(directories, files, (descriptors) =>
    spawn(program, args, {
      cwd,
      env,
      stdio: [
        ...(['pipe', 'pipe', 'pipe'] as const),
        ...descriptors,
        ...inputs.map(() => 'pipe' as const),
        ...(onMessage ? ['ipc' as const] : []),
      ],
      detached: true,
    }),
  );
  await once(child, 'spawn');
  const pipes = child.stdio as unknown as [Socket, Socket, Socket, ...(Socket | null)[]];
  // A broken pipe or a refused signal shows through the exit, and must not crash the server.
  for (const emitter of [child, ...pipes]) emitter?.on('error', () => {});
  for (const [index, input] of inputs.entries()) {
    const pipe = pipes[FIRST_DESCRIPTOR + directories.length + files.length + index];
    pipe?.end(input, () => pipe.destroy());
  }
  if (onMessage) child.on('message', onMessage);
  child.channel?.unref();
  // Node would close it at the exit, though the launcher may not have handed it over by then.
  child.stdin = null;
  const [stdin, stdout, stderr] = pipes;
  return {
    pid: child.pid as number,
    stdin,
    stdout,
    stderr,
    exited: new Promise((resolve) => child.once('exit', (exitCode, signal) => resolve({ exitCode, signal }))),
    kill: (signal) => void child.kill(signal),
    send: (message) => void child.send(message, () => {}),
    setRef: (isRef) => (isRef ? child.ref() : child.unref()),
  };
}

function withDescriptors<Result>(
  directories: readonly string[],
  files: readonly string[],
  use: (descriptors: number[]) => Result,
): Result {
  const descriptors: number[] = [];
  try {
    for (const path of directories) {
      descriptors.push(openSync(path, constants.O_RDONLY | constants.O_DIRECTORY));
      if (readlinkSync(`/proc/self/fd/${descriptors.at(-1)}`) !== path)
        throw Object.assign(new Error(`${path} leads through a link`), { code: REDIRECTED, path });
    }
    for (const path of files) descriptors.push(openSync(existsSync(path) ? path : '/dev/null', 'r'));
    return use(descriptors);
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}
