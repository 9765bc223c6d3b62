import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { findProgram } from './environment.ts';

export interface Search {
  /** Hears each record that ends in a NUL, with one character for each byte. */
  onRecord(record: string): void;
  /** Asked now and then. Once it says yes, the search ends. */
  shouldStop(): boolean;
}

const STOP_POLL_MS = 100;

/** The system's own comes before one on the server's `PATH`. */
export async function findTool(name: string): Promise<string | undefined> {
  return (await findProgram(name)) ?? findProgram(name, process.env.PATH);
}

/**
 * Runs `find`, or a wrapper of it, over a tree that an agent made. It follows no link, opens no file and walks any
 * depth, all in another process. A folder that it may not read is passed over.
 */
export async function runFind(
  program: string,
  args: readonly string[],
  { onRecord, shouldStop }: Search,
): Promise<{ wasDenied: boolean; wasStopped: boolean }> {
  const child = spawn(program, args, {
    cwd: '/',
    env: { LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
    // Or a Ctrl-C in the server's terminal would cut it short.
    detached: true,
  });
  const stopIfDue = (): unknown => shouldStop() && child.kill('SIGKILL');
  let rest = '';
  child.stdout.setEncoding('latin1').on('data', (chunk: string) => {
    const records = (rest + chunk).split('\0');
    rest = records.pop() ?? '';
    for (const record of records) onRecord(record);
    stopIfDue();
  });
  let [complaint, wasDenied] = ['', false];
  child.stderr.setEncoding('latin1').on('data', (chunk: string) => {
    complaint = complaint.slice(-32) + chunk;
    wasDenied ||= complaint.includes('Permission denied');
  });
  const poll = setInterval(stopIfDue, STOP_POLL_MS);
  const [, signal] = await once(child, 'close').finally(() => clearInterval(poll));
  return { wasDenied, wasStopped: signal !== null };
}
