import type { RunParts } from './parts.ts';

/** How long an unanswered action keeps its slot from waiting work, unless another tenant is owed that slot. */
const SUSPEND_FOR_OTHERS_AFTER_MS = 60_000;
const RECHECK_MS = 1000;

/** Calls `onDue` when a harness that waits for a person should give way. The returned function stops the timer. */
export function startSuspensionTimer(
  { services, lease, output }: RunParts,
  onDue: (reason: 'idle' | 'shutdown') => void,
): () => void {
  const { suspendAfterMs } = services.limits;
  const isShutdown = (): boolean => services.draining.aborted && services.store.persistent;
  let timer: NodeJS.Timeout;

  function isDue(waitedMs: number): boolean {
    if (output.hasApprovedCallUnderWay()) return false;
    if (isShutdown() || waitedMs >= suspendAfterMs) return true;
    return (waitedMs >= SUSPEND_FOR_OTHERS_AFTER_MS && lease.isSlotWanted()) || lease.offerSlot();
  }

  function check(waitedMs: number): void {
    if (isDue(waitedMs)) onDue(isShutdown() ? 'shutdown' : 'idle');
    else timer = setTimeout(check, RECHECK_MS, waitedMs + RECHECK_MS);
  }

  const firstMs = isShutdown() ? 0 : Math.min(suspendAfterMs, RECHECK_MS);
  timer = setTimeout(check, firstMs, firstMs);
  return () => clearTimeout(timer);
}
