import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from './errors.ts';

const RETRY_MS = 250;

/** Resolves when the work settles either way, or after `ms`, whichever is first. */
export function settledWithin(work: Promise<unknown>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const done = (): void => {
      clearTimeout(timer);
      resolve();
    };
    work.then(done, done);
  });
}

/** The work's own outcome, unless the signal aborts: then its reason, once the work has had `graceMs` to stop. */
export async function untilAborted<Value>(
  work: Promise<Value>,
  signal: AbortSignal,
  graceMs: number,
): Promise<Value> {
  const { promise: aborted, resolve } = Promise.withResolvers<void>();
  const onAbort = (): void => resolve();
  if (signal.aborted) resolve();
  signal.addEventListener('abort', onAbort);
  await Promise.race([work.catch(() => {}), aborted]);
  signal.removeEventListener('abort', onAbort);
  if (!signal.aborted) return work;
  if (graceMs > 0) await settledWithin(work, graceMs);
  throw signal.reason;
}

/** Tries again for as long as the work throws STORE_UNAVAILABLE, unless `givesUp`. */
export async function retryWhileUnavailable<Result>(
  work: () => Promise<Result>,
  givesUp: () => boolean,
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!hasCode(error, 'STORE_UNAVAILABLE') || givesUp()) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** Calls the listener when the signal aborts, or at once if it has. The returned function stops listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}
