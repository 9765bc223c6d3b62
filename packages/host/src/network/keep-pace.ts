import type { Readable, Writable } from 'node:stream';
import type { HostScope } from '@harness-runtime/core';
import { costOfPassing } from '@harness-runtime/server/internal';

/** A chunk of up to this size, as a model's stream has, never waits for the tenant's other work. */
const MAX_LIVE_BYTES = 16 * 2 ** 10;

/**
 * Holds an agent's traffic, which is piped from `source` to `target` already, to its tenant's share of the event loop.
 * A stream between the two would lose what it holds when either closes.
 */
export function keepPace(source: Readable, target: Writable, pace: HostScope['pace']): void {
  if (!pace) return;
  let isResting = false;
  // The pipe resumes its source at every drain.
  source.on('resume', () => isResting && source.pause());
  source.on('data', (chunk: Buffer) => {
    const rest = chunk.length > MAX_LIVE_BYTES && pace.spend(costOfPassing(chunk.length));
    if (!rest) return;
    isResting = true;
    source.pause();
    void rest.then(() => {
      isResting = false;
      if (!target.writableNeedDrain) source.resume();
    });
  });
}
