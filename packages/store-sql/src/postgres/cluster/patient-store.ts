import type { Store } from '@harness-runtime/core';
import { override, retryWhileUnavailable } from '@harness-runtime/util/internal';

/** Longer than a lease, so a run that gives up a read has lost its execution anyway. */
const PATIENCE_MS = 30_000;
const READS = [
  'getExecution',
  'getLogExtent',
  'listExecutions',
  'readEvents',
  'getAction',
  'getDocument',
] as const;

/** The store as a run reads it: a database that restarts pauses the turn, and does not fail it. */
export function withPatientReads(store: Store, giveUp: AbortSignal): Store {
  const reads = READS.filter((name) => store[name]).map((name) => [
    name,
    (...args: unknown[]) => {
      const until = performance.now() + PATIENCE_MS;
      return retryWhileUnavailable(
        () => Reflect.apply(store[name] as () => Promise<unknown>, store, args),
        () => giveUp.aborted || performance.now() > until,
      );
    },
  ]);
  return override(store, Object.fromEntries(reads));
}
