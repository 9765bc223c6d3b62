import { statfsSync } from 'node:fs';
import { listProcesses, statusFields } from '../process-table.ts';
import { hasRunOutOfMemory, hasRunOutOfThreads, processesIn } from './cgroup-state.ts';
import type { Cgroup, Controller } from './hierarchies.ts';
import { lowerBusyThreads } from './priorities.ts';
import { deletedBytes, holdsMoreMemory, ifPossible, sum, temporaryBytes } from './process-use.ts';

export interface SampleJob {
  kind: 'sample';
  groups: Cgroup[];
  /** The launched processes. In a sandbox even an orphan stays their descendant. */
  roots: number[];
  maxMemoryBytes: number | undefined;
  maxProcesses: number | undefined;
  maxThreads: number | undefined;
  /** One folder on each file system that the session can write to. None if the disk has no limit. */
  folders: string[];
  sharesProcessors: boolean;
  /** The `activity` of the sample before. Absent when this sample must miss nothing. */
  since: string | undefined;
}

export interface Sample {
  passed?: 'memoryMb' | 'processes' | undefined;
  /** Changes when a process begins, ends or works. */
  activity: string;
  /** What no walk of the folders would find. Absent if the processes have been idle. */
  hiddenBytes?: number;
  /** For each of `folders`, what everybody uses of its file system. */
  fileSystems: { bytes: number; files: number }[];
  tookMs: number;
}

/** Page faults and processor time, of the process and of the children that it has collected. */
const WORK_FIELDS = [7, 8, 11, 12, 13, 14];
const THREADS_FIELD = 17;
const TABLE_MAX_AGE_MS = 200;

let table: { at: number; children: Map<number, number[]> } | undefined;

/** One sample of a session's processes. It blocks, so it runs on a thread. */
export function takeSample(job: SampleJob): Sample {
  const began = performance.now();
  const [group] = job.groups;
  const pids = group ? processesIn(group) : descendantsOf(job.roots, job.since !== undefined);
  const processes = pids.map(statusFields).filter((fields) => fields.length > 0);
  const work = sum(processes.flatMap((fields) => WORK_FIELDS.map((field) => Number(fields[field]))));
  const activity = `${processes.length} ${sum(pids)} ${work}`;
  const found = activity === job.since ? {} : examine(job, pids, processes);
  const fileSystems = job.folders.map((folder) => {
    const use = ifPossible(() => statfsSync(folder));
    return { bytes: use ? (use.blocks - use.bfree) * use.bsize : 0, files: use ? use.files - use.ffree : 0 };
  });
  return { ...found, activity, fileSystems, tookMs: performance.now() - began };
}

function examine(
  job: SampleJob,
  pids: number[],
  processes: string[][],
): Pick<Sample, 'passed' | 'hiddenBytes'> {
  const { groups, maxMemoryBytes, maxProcesses = Infinity, maxThreads = Infinity, folders } = job;
  const groupOf = (controller: Controller): Cgroup | undefined =>
    groups.find(({ controllers }) => controllers.includes(controller));
  const [memoryGroup, pidsGroup] = [groupOf('memory'), groupOf('pids')];

  const threads = sum(processes.map((fields) => Number(fields[THREADS_FIELD])));
  if (processes.length > maxProcesses || threads >= maxThreads) return { passed: 'processes' };
  if (job.maxThreads && pidsGroup && hasRunOutOfThreads(pidsGroup)) return { passed: 'processes' };

  const temporary = temporaryBytes(pids);
  if (maxMemoryBytes) {
    const isOver = memoryGroup
      ? hasRunOutOfMemory(memoryGroup)
      : holdsMoreMemory(pids, temporary, maxMemoryBytes);
    if (isOver) return { passed: 'memoryMb' };
  }
  if (job.sharesProcessors && !groupOf('cpu')) lowerBusyThreads(pids);
  return { hiddenBytes: folders.length > 0 ? temporary + deletedBytes(pids, folders) : 0 };
}

/** The sessions share one reading of the machine's table of processes. */
function descendantsOf(roots: readonly number[], mayBeStale: boolean): number[] {
  if (roots.length === 0) return [];
  if (!table || !mayBeStale || performance.now() - table.at > TABLE_MAX_AGE_MS) {
    const families = [...Map.groupBy(listProcesses(), ({ parent }) => parent)];
    const children = new Map(families.map(([parent, entries]) => [parent, entries.map(({ pid }) => pid)]));
    table = { at: performance.now(), children };
  }
  const found = new Set(roots);
  for (const pid of found) for (const child of table.children.get(pid) ?? []) found.add(child);
  return [...found];
}
