import type { Serializable } from 'node:child_process';
import type { ChildOptions, Exit } from './child.ts';

/** From the server to the launcher. `id` names one child. */
export type Request = { id: number } & (
  | { type: 'start'; options: ChildOptions; hasChannel: boolean }
  | { type: 'kill'; signal: NodeJS.Signals }
  | { type: 'send'; message: Serializable }
);

/** From the launcher. A `stream` comes with its socket, for stdin, stdout and stderr in turn, and then `started`. */
export type Report = { id: number } & (
  | { type: 'failed'; message: string; details: Record<'code' | 'path' | 'syscall', string | undefined> }
  | { type: 'stream' }
  | { type: 'started'; pid: number }
  | { type: 'message'; message: Serializable }
  | { type: 'exited'; exit: Exit }
);
