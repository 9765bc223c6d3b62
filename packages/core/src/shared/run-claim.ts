import { type Execution, isTerminalState } from '@harness-runtime/protocol';
import type { Ticket } from '../memory/scheduler.ts';
import type { Claim } from '../ports/work-queue.ts';
import { providerChoicesOf } from '../requests/preflight.ts';
import { ExecutionRun } from '../run/execution-run.ts';
import type { Services } from '../services.ts';
import { Hold } from './hold.ts';

export interface ClaimContext extends Pick<Ticket, 'isSlotWanted' | 'offerSlot'> {
  services: Services;
  /** Hears of the run before it begins. */
  onRun(run: ExecutionRun): void;
  /** Awaited once the work is over, before another node can take what comes next. */
  onOver(): Promise<void>;
}

/** Takes a claimed execution as far as this node can, and then finishes the claim or gives it back. Never rejects. */
export async function runClaim(claim: Claim, context: ClaimContext): Promise<void> {
  const { services } = context;
  const { tenant, id: executionId, conversationId } = claim.execution;
  const hold = new Hold(services, claim);
  try {
    try {
      await run(claim, hold, context);
    } finally {
      await hold.end();
      await context.onOver();
    }
    hold.lost.throwIfAborted();
    const execution = await services.store.getExecution(tenant, executionId);
    if (!execution || isTerminalState(execution.state)) return await claim.finish();
    await claim.release({ providers: providersLeft(execution), dueInMs: hold.dueInMs });
  } catch (err) {
    claim.abandon();
    await services.sessions.close(conversationId);
    if (hold.lost.aborted) services.logger.error({ executionId, conversationId }, 'lease lost');
    else services.logger.error({ err, executionId }, 'could not record the end of an execution');
  }
  for (const observer of services.observers) observer.left?.(executionId);
}

async function run(claim: Claim, hold: Hold, context: ClaimContext): Promise<void> {
  const { services, isSlotWanted, offerSlot, onRun } = context;
  const { tenant, id, conversationId } = claim.execution;
  const [execution] = await Promise.all([
    services.store.getExecution(tenant, id),
    claim.isWarm || claim.purpose === 'settle' || services.sessions.close(conversationId),
  ]);
  if (!execution || isTerminalState(execution.state)) return;
  const { state, lastSequence } = execution;
  // The claim is the slot, and the queue has kept the order.
  const ticket: Ticket = { acquire: async () => {}, stepAside() {}, leave() {}, isSlotWanted, offerSlot };
  const found = { tenant, id, conversationId, state, lastSequence };
  // From here on the run hears of a loss itself.
  hold.lost.throwIfAborted();
  const running = new ExecutionRun({ ...services, store: hold.store }, found, ticket, hold);
  if (claim.purpose === 'settle') running.drain();
  onRun(running);
  await running.run(lastSequence > 1);
}

/** An execution that has begun cannot fall back any more. */
function providersLeft({ providerId, effectiveConfig, state }: Execution): string[] {
  if (state !== 'queued' && state !== 'starting') return [providerId];
  const [, ...fallbacks] = providerChoicesOf(providerId, effectiveConfig).map((choice) => choice.providerId);
  return [providerId, ...fallbacks.slice(fallbacks.indexOf(providerId) + 1)];
}
