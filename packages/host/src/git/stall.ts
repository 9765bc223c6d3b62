import { readdirSync } from 'node:fs';
import { listProcesses, readIfPossible } from '../process-table.ts';

/**
 * Calls back when no thread in the session of `leader` has run for `ms`, and none waits for a disk. Work that is merely
 * slow goes on. Only Linux can tell. Gives the function that ends the watch.
 */
export function watchForStall(leader: number, ms: number, onStall: () => void): () => void {
  if (process.platform !== 'linux') return () => {};
  let last: string | undefined;
  const timer = setInterval(() => {
    const now = countersIfAsleep(leader);
    if (now && now === last) onStall();
    last = now;
  }, ms);
  return () => clearInterval(timer);
}

function countersIfAsleep(leader: number): string | undefined {
  const threads = listProcesses()
    .filter(({ group }) => group === leader)
    .flatMap(({ pid }) => threadsOf(pid));
  if (!threads.every((thread) => readIfPossible(`${thread}/status`).includes('\nState:\tS')))
    return undefined;
  return threads
    .map((thread) => readIfPossible(`${thread}/stat`) + readIfPossible(`${thread}/schedstat`))
    .join();
}

function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
  } catch {
    return [];
  }
}
