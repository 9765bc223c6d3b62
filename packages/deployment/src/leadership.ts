import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger, Store } from '@harness-runtime/core';
import { COLLECTIONS } from './collections.ts';
import { recordsOf } from './records.ts';

const RENEWALS_PER_LEASE = 5;

/** The time for which this node is the only one that leads. */
export interface Lease {
  ended: AbortSignal;
  /** Right even before `ended` aborts, as when the process wakes from a freeze. */
  isOver(): boolean;
}

interface LeadershipOptions {
  store: Store;
  logger: Logger | undefined;
  /** Of the duty. Each has its own leader. */
  name: string;
  leaseMs: number;
  /** Called each time that another node is found to lead. */
  onFollow?(): void;
  /** Begins the duty. What it gives is awaited once the lease has ended, before it is given up. */
  lead(lease: Lease): () => Promise<void>;
}

/** Has one node at a time do a duty, until the returned function is called. With a store of its own, a node always leads. */
export function contend(options: LeadershipOptions): () => Promise<void> {
  if (!options.store.cluster) return beginLease(options, Number.POSITIVE_INFINITY).end;
  const stopped = new AbortController();
  const contending = holdLease(options, stopped.signal);
  return () => {
    stopped.abort();
    return contending;
  };
}

/** A lease has lapsed once it has been seen unchanged for its length, so no two clocks are compared. */
async function holdLease(options: LeadershipOptions, stopped: AbortSignal): Promise<void> {
  const { store, logger, name, leaseMs } = options;
  const nodeId = randomUUID();
  const leases = recordsOf(store, COLLECTIONS.leases);
  const renewalMs = leaseMs / RENEWALS_PER_LEASE;
  const report = (err: unknown): void => logger?.error({ err, lease: name }, 'could not use a lease');
  let seen = { saved: '', since: 0 };
  let lease: OwnLease | undefined;

  async function renew(): Promise<void> {
    const askedAt = performance.now();
    const saved = await leases.update(name, (current) => {
      const hasLapsed = JSON.stringify(current) === seen.saved && askedAt - seen.since >= leaseMs;
      const isOthers = current && current.nodeId !== nodeId && !hasLapsed;
      return isOthers ? current : { nodeId, renewals: (current?.renewals ?? 0) + 1 };
    });
    if (JSON.stringify(saved) !== seen.saved)
      seen = { saved: JSON.stringify(saved), since: performance.now() };
    const isOwn = saved?.nodeId === nodeId;
    if (!isOwn) options.onFollow?.();
    // Early, so that what is under way has stopped before another node may begin.
    const endsAt = askedAt + leaseMs - renewalMs;
    if (isOwn && lease && !lease.isOver()) return lease.extend(endsAt);
    await lease?.end();
    lease = isOwn ? beginLease(options, endsAt) : undefined;
  }

  while (!stopped.aborted) {
    await renew().catch(report);
    await sleep(renewalMs, undefined, { signal: stopped, ref: false }).catch(() => {});
  }
  if (!lease) return;
  await lease.end();
  await leases.update(name, (current) => (current?.nodeId === nodeId ? undefined : current)).catch(report);
}

interface OwnLease extends Lease {
  extend(endsAt: number): void;
  end(): Promise<void>;
}

function beginLease({ lead }: LeadershipOptions, firstEndsAt: number): OwnLease {
  const ending = new AbortController();
  const ended = ending.signal;
  setMaxListeners(0, ended);
  let endsAt = firstEndsAt;
  let timer: NodeJS.Timeout | undefined;
  const isOver = (): boolean => ended.aborted || performance.now() >= endsAt;

  function extend(until: number): void {
    endsAt = until;
    clearTimeout(timer);
    if (Number.isFinite(until))
      timer = setTimeout(() => ending.abort(), Math.max(0, until - performance.now())).unref();
  }

  extend(firstEndsAt);
  const stop = lead({ ended, isOver });
  function end(): Promise<void> {
    clearTimeout(timer);
    ending.abort();
    return stop();
  }
  return { ended, isOver, extend, end };
}
