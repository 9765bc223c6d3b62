import type { Logger, Store } from '@harness-runtime/core';
import { untilAborted } from '@harness-runtime/util/internal';
import { contend } from '../../leadership.ts';

/** A node that dies in setup holds up the others for this long. */
const LEASE_MS = 10_000;
/** One failure may be chance. After two, each finds out for itself, or the last would wait for all the others. */
const MAX_FAILURES = 2;

export type Outcome = 'kept' | 'not_kept' | 'failed' | 'cancelled';

export interface Wait {
  signal: AbortSignal;
  /** Called once, if another has the key. */
  onWaiting(): void;
}

/**
 * Resolves once no other setup with this key runs, on any node, or once waiting is of no use. The caller must then say how
 * its own went. Two that overlap all the same only waste work, so nothing rests on the lease.
 */
export type Acquire = (key: string, wait: Wait) => Promise<(outcome: Outcome) => Promise<void>>;

export function oneAtATime(store: Store, logger: Logger | undefined): Acquire {
  const running = new Map<string, Promise<Outcome>>();

  return async (key, { signal, onWaiting }) => {
    let [failures, hasWaited] = [0, false];
    const noteWait = (): void => {
      if (!hasWaited) onWaiting();
      hasWaited = true;
    };
    for (let other = running.get(key); other; other = running.get(key)) {
      noteWait();
      const outcome = await untilAborted(other, signal, 0);
      if (outcome === 'failed') failures++;
      if (outcome === 'kept' || outcome === 'not_kept' || failures === MAX_FAILURES) return async () => {};
    }
    const [own, leading] = [Promise.withResolvers<Outcome>(), Promise.withResolvers<void>()];
    running.set(key, own.promise);
    const resign = contend({
      store,
      logger,
      name: `setup/${key}`,
      leaseMs: LEASE_MS,
      onFollow: noteWait,
      lead() {
        leading.resolve();
        return async () => {};
      },
    });
    async function release(outcome: Outcome): Promise<void> {
      running.delete(key);
      own.resolve(outcome);
      await resign();
    }
    await untilAborted(leading.promise, signal, 0).catch(async (error) => {
      await release('cancelled');
      throw error;
    });
    return release;
  };
}
