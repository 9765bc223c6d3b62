import { spawn } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, setPriority } from 'node:os';
import { SYSTEM_PATH } from '../environment.ts';
import { readIfPossible, statusFields } from '../process-table.ts';
import { ifPossible } from './process-use.ts';

/** The nice value with which an agent starts where there is no cgroup. */
export const AGENT_NICE = 5;

const MAX_NICE = 19;
/** A thread weighs this much more than one whose nice value is higher by one. */
const WEIGHT_PER_STEP = 1.25;
const NICE_FIELD = 16;
const POLICY_FIELD = 38;
const SCHED_IDLE = '5';
const MAX_AT_ONCE = 64;

/**
 * With no cgroup the kernel shares the processors among threads or sessions, so the conversation that has the most
 * would win. So its busy threads are lowered until they weigh as much as one for each processor. That cannot be undone,
 * and in the idle class any busy program starves them, so they go there only when no nice value is enough.
 */
export function lowerBusyThreads(pids: readonly number[], processors = availableParallelism()): void {
  const busy = pids.flatMap((pid) =>
    (ifPossible(() => readdirSync(`/proc/${pid}/task`)) ?? []).flatMap((thread) => {
      const fields = statusFields(`${pid}/task/${thread}`);
      return fields[0] === 'R' ? { pid, thread, fields } : [];
    }),
  );
  if (busy.length <= processors) return;
  const fair = AGENT_NICE + Math.ceil(Math.log(busy.length / processors) / Math.log(WEIGHT_PER_STEP));
  const nice = Math.min(fair, MAX_NICE);
  for (const { thread, fields } of busy)
    if (Number(fields[NICE_FIELD]) < nice) ifPossible(() => setPriority(Number(thread), nice));
  if (fair > MAX_NICE)
    makeIdle(busy.filter(({ fields }) => fields[POLICY_FIELD] !== SCHED_IDLE).map(({ thread }) => thread));
  // Under autogroup scheduling a thread's priority counts only within its session. The kernel lets a user other than
  // root change ten sessions a second, so the rest wait for a later sample.
  for (const path of new Set(busy.map(({ pid }) => `/proc/${pid}/autogroup`))) {
    const current = Number(/nice (-?\d+)/.exec(readIfPossible(path))?.[1]);
    if (current < nice) ifPossible(() => writeFileSync(path, String(nice)));
  }
}

function makeIdle(threads: readonly string[]): void {
  if (threads.length === 0) return;
  const script = 'for thread do chrt --idle --pid 0 "$thread"; done';
  const options = { env: { PATH: SYSTEM_PATH }, stdio: 'ignore' } as const;
  spawn('/bin/sh', ['-c', script, 'sh', ...threads.slice(0, MAX_AT_ONCE)], options).on('error', () => {});
}
