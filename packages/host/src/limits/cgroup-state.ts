import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPossible } from '../process-table.ts';
import type { Cgroup } from './hierarchies.ts';
import { ifPossible } from './process-use.ts';

/** An agent may make groups inside its own. The kernel's limits hold for those that are not read. */
const MAX_GROUPS = 64;

export function processesIn({ directory }: Cgroup): number[] {
  const pids = withChildren(directory).flatMap((each) =>
    readIfPossible(join(each, 'cgroup.procs')).split('\n'),
  );
  return [...new Set(pids)].filter(Boolean).map(Number);
}

/**
 * Whether the kernel has killed a process of the group because of the group's own limit. It drops cached pages first.
 * A kill alone could be for want of memory on the whole machine.
 */
export function hasRunOutOfMemory({ version, directory }: Cgroup): boolean {
  if (version === 2) return ['oom', 'oom_kill'].every((key) => counter(directory, 'memory.events', key) > 0);
  if (!withChildren(directory).some((each) => counter(each, 'memory.oom_control', 'oom_kill') > 0))
    return false;
  const peak = Math.max(
    ...['memory', 'memory.memsw'].map((kind) => numberIn(directory, `${kind}.max_usage_in_bytes`)),
  );
  return peak >= 0.9 * numberIn(directory, 'memory.limit_in_bytes');
}

/** Whether the kernel has refused a new thread. Most kernels count that in the caller's group, whosever limit it was. */
export function hasRunOutOfThreads({ directory }: Cgroup): boolean {
  if (!withChildren(directory).some((each) => counter(each, 'pids.events', 'max') > 0)) return false;
  const peak = numberIn(directory, 'pids.peak');
  return peak === 0 || peak >= numberIn(directory, 'pids.max');
}

function withChildren(top: string): string[] {
  const groups = [top];
  for (const group of groups) {
    for (const entry of ifPossible(() => readdirSync(group, { withFileTypes: true })) ?? [])
      if (entry.isDirectory() && groups.length < MAX_GROUPS) groups.push(join(group, entry.name));
  }
  return groups;
}

function counter(directory: string, file: string, key: string): number {
  return Number(new RegExp(`^${key} (\\d+)$`, 'm').exec(readIfPossible(join(directory, file)))?.[1] ?? 0);
}

/** Zero where this kernel lacks the file. */
function numberIn(directory: string, file: string): number {
  return Number(readIfPossible(join(directory, file)));
}
