import { findProgram } from './environment.ts';
import { closed, startChild } from './launcher/start-child.ts';

export interface Search {
  /** Hears some whole records at a time, with a NUL between them and one character for each byte. */
  onRecords(records: string): void;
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
  { onRecords, shouldStop }: Search,
): Promise<{ wasDenied: boolean; wasStopped: boolean }> {
  const child = await startChild({ program, args, cwd: '/', env: { LC_ALL: 'C' } });
  const stopIfDue = (): unknown => shouldStop() && child.kill('SIGKILL');
  let rest = '';
  child.stdout.setEncoding('latin1').on('data', (chunk: string) => {
    const text = rest + chunk;
    const end = text.lastIndexOf('\0');
    rest = text.slice(end + 1);
    if (end >= 0) onRecords(text.slice(0, end));
    stopIfDue();
  });
  let [complaint, wasDenied] = ['', false];
  child.stderr.setEncoding('latin1').on('data', (chunk: string) => {
    complaint = complaint.slice(-32) + chunk;
    wasDenied ||= complaint.includes('Permission denied');
  });
  const poll = setInterval(stopIfDue, STOP_POLL_MS);
  const { signal } = await closed(child).finally(() => clearInterval(poll));
  return { wasDenied, wasStopped: signal !== null };
}
