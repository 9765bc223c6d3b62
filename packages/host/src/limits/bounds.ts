import { release } from 'node:os';
import type { Environment } from '../environment.ts';
import { readIfPossible } from '../process-table.ts';
import type { Filter } from '../sandbox/seccomp.ts';
import { allocationFilter } from './allocation-filter.ts';
import type { Mechanisms } from './mechanisms.ts';
import { AGENT_NICE } from './priorities.ts';
import { type Limits, maxThreads } from './settings.ts';

/** What a sandbox does itself against what could happen between two samples. */
export interface Bounds {
  /** The size of `/tmp`, and of `/dev/shm`. */
  temporaryBytes: number | undefined;
  /** The most that one file may grow to. */
  fileBytes: number | undefined;
  /** Goes before the command. A limit on threads counts those of the user namespace in which it is set. */
  prefix: string[];
  env: Environment;
  filters: Filter[];
}

/** Lets a sample see that the limit has been reached, though threads come and go. */
const SPARE_THREADS = 16;

export function boundsOf(
  { memoryMb, processes, diskMb }: Limits,
  { cgroups, prlimit, nice }: Mechanisms,
  { sharesProcessors, isInPlace }: { sharesProcessors: boolean; isInPlace: boolean },
): Bounds {
  // A file that was there before may be larger than the limit, and must stay writable.
  const fileBytes = diskMb && !isInPlace && Math.min(diskMb * 2 ** 20, ownLimit('file size'));
  const needsRlimit = processes && !cgroups?.versionOf('pids') && canLimitThreads();
  const threads = needsRlimit && Math.min(maxThreads(processes) + SPARE_THREADS, ownLimit('processes'));
  const temporaryMb = Math.min(memoryMb ?? Infinity, diskMb ?? Infinity);
  return {
    temporaryBytes: Number.isFinite(temporaryMb) ? temporaryMb * 2 ** 20 : undefined,
    fileBytes: fileBytes || undefined,
    prefix: [
      ...(prlimit && threads ? [prlimit, `--nproc=${threads}`, '--'] : []),
      ...(nice && sharesProcessors && !cgroups?.versionOf('cpu') ? [nice, '-n', String(AGENT_NICE)] : []),
    ],
    // Otherwise .NET 7 to 9 make an empty file of two terabytes as they start, and die of the limit on its size.
    env: fileBytes ? { DOTNET_EnableWriteXorExecute: '0' } : {},
    filters: diskMb ? [allocationFilter] : [],
  };
}

/** Root is exempt, and before Linux 5.14 the count was of all the user's threads, not of those in one user namespace. */
export function canLimitThreads(): boolean {
  const [major = 0, minor = 0] = release()
    .split('.')
    .map((part) => Number.parseInt(part, 10));
  return process.getuid?.() !== 0 && (major > 5 || (major === 5 && minor >= 14));
}

/** A limit can be lowered but not raised. */
function ownLimit(name: string): number {
  return Number(
    new RegExp(`^Max ${name} +(\\d+)`, 'm').exec(readIfPossible('/proc/self/limits'))?.[1] ?? Infinity,
  );
}
