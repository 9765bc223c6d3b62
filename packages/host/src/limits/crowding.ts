import { spawn } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { SYSTEM_PATH } from '../environment.ts';
import { readIfPossible, statusFields } from '../process-table.ts';
import { ifPossible } from './process-use.ts';

const POLICY_FIELD = 38;
const SCHED_IDLE = '5';
const MAX_AT_ONCE = 64;

/**
 * With no cgroup the kernel shares the processors among threads or sessions, so the conversation that has the most
 * would win. Once it has more busy threads than there are processors, they get only the time that others leave.
 */
export function demoteIfCrowding(pids: readonly number[]): void {
  const busy = pids.flatMap((pid) =>
    (ifPossible(() => readdirSync(`/proc/${pid}/task`)) ?? []).flatMap((thread) => {
      const fields = statusFields(`${pid}/task/${thread}`);
      return fields[0] === 'R' ? { pid, thread, policy: fields[POLICY_FIELD] } : [];
    }),
  );
  if (busy.length <= availableParallelism()) return;
  const threads = busy.filter(({ policy }) => policy !== SCHED_IDLE).map(({ thread }) => thread);
  if (threads.length > 0) {
    const script = 'for thread do chrt --idle --pid 0 "$thread"; done';
    const options = { env: { PATH: SYSTEM_PATH }, stdio: 'ignore' } as const;
    spawn('/bin/sh', ['-c', script, 'sh', ...threads.slice(0, MAX_AT_ONCE)], options).on('error', () => {});
  }
  // Under autogroup scheduling a thread's policy counts only within its session. The kernel lets a user other than
  // root change ten sessions a second, so the rest wait for a later look.
  for (const path of new Set(busy.map(({ pid }) => `/proc/${pid}/autogroup`)))
    if (/nice (?!19)/.test(readIfPossible(path))) ifPossible(() => writeFileSync(path, '19'));
}
