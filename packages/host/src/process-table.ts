import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export const MARKER_VARIABLE = 'HARNESS_PROCESS_TREE';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The session on Linux. Elsewhere the process group, since `ps` does not tell the session. */
  group: number;
  /** The pid and the start time, so that a reused pid is another process. */
  identity: string;
  marker: string | undefined;
}

const MARKER = new RegExp(`(?:^|[\\0 ])${MARKER_VARIABLE}=([\\w:.-]+)`);

/** Every live process. A zombie runs nothing and may never be collected, so it counts as gone. */
export function listProcesses(): ProcessEntry[] {
  return process.platform === 'linux' ? listFromProc() : listFromPs();
}

function listFromProc(): ProcessEntry[] {
  return readdirSync('/proc').flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readIfPossible(`/proc/${pid}/stat`) : '';
    if (stat === '') return [];
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, , session] = fields;
    const [threads, , startTime] = fields.slice(17);
    // A process whose main thread has ended shows as a zombie while its other threads run.
    if ((state === 'Z' || state === 'X') && Number(threads) <= 1) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(session),
      identity: `${pid}.${startTime}`,
      marker: MARKER.exec(readIfPossible(`/proc/${pid}/environ`))?.[1],
    };
  });
}

function readIfPossible(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

function listFromPs(): ProcessEntry[] {
  const table = execFileSync('/bin/ps', ['-axwwE', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='], {
    encoding: 'latin1',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: 256 * 1024 * 1024,
  });
  return table.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...rest] = line.trim().split(/\s+/, 9);
    if (!Number(pid) || !state || state.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid}.${Date.parse(`${rest.join(' ')} UTC`)}`,
      marker: MARKER.exec(line)?.[1],
    };
  });
}
