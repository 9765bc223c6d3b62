import type { Socket } from 'node:net';
import { redirected } from '../real-directory.ts';
import {
  type Child,
  type ChildOptions,
  type Exit,
  forkChild,
  type MessageListener,
  REDIRECTED,
} from './child.ts';
import { Launcher } from './launcher.ts';

let users = 0;
let launcher: Launcher | undefined;

/**
 * Has a launcher start this process's children, until the result is called. That costs the start of one more Node, so
 * it is for a server, which has others to answer meanwhile.
 */
export function useLauncher(): () => void {
  users++;
  launcher ??= openLauncher();
  let isReleased = false;
  return () => {
    if (isReleased) return;
    isReleased = true;
    if (--users > 0) return;
    launcher?.retire();
    launcher = undefined;
  };
}

function openLauncher(): Launcher {
  const opened = new Launcher();
  // One that could not even start is not tried again.
  void Promise.all([opened.ready, opened.ended]).then(([wasReady]) => {
    if (launcher !== opened) return;
    if (wasReady) launcher = undefined;
    else
      process.emitWarning('The launcher did not start, so starting a process will briefly block the server.');
  });
  return opened;
}

export async function startChild(
  { program, args, cwd, env, directories, files, inputs }: ChildOptions,
  onMessage?: MessageListener,
): Promise<Child> {
  const options = { program, args, cwd, env, directories, files, inputs };
  if (users > 0) launcher ??= openLauncher();
  const current = launcher;
  const isUsable = current && (await current.ready) && current === launcher && current.isConnected();
  const starting = isUsable ? current.start(options, onMessage) : forkChild(options, onMessage);
  const child = await starting.catch((error) => {
    throw error.code === REDIRECTED ? redirected(error.path) : error;
  });
  void child.exited.then(() => child.stdin.destroy());
  return child;
}

/** Resolves once the child has exited and its output has ended, which must be read for that. */
export async function closed({ exited, stdout, stderr }: Child): Promise<Exit> {
  const ending = (pipe: Socket): unknown =>
    pipe.closed || new Promise((resolve) => pipe.once('close', resolve));
  await Promise.all([stdout, stderr].map(ending));
  return exited;
}

/** Gives a function that tells the first thing that the child has written to stderr. */
export function complaintOf({ stderr }: Child): () => string {
  let complaint = '';
  stderr.on('data', (chunk) => {
    complaint ||= String(chunk).trim();
  });
  return () => complaint;
}

/** Whether the child and its output keep this process alive. */
export function setRef(child: Child, isRef: boolean): void {
  child.setRef(isRef);
  for (const pipe of [child.stdout, child.stderr]) if (!pipe.destroyed) pipe[isRef ? 'ref' : 'unref']();
}
