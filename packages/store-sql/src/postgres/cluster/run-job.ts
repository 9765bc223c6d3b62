import { type Outcome, runExecution, type Services } from '@harness-runtime/core/internal';
import { crashOf } from './checkpoints.ts';
import { ClusterLease, type Demand } from './lease.ts';
import type { Job } from './queue/work-queue.ts';

/**
 * Runs a job's execution under its lease, and then finishes the job or gives it back. `onOver` is awaited before
 * another node can take what comes next. Never rejects.
 */
export async function runJob(
  services: Services,
  job: Job,
  demand: Demand,
  onOver: () => Promise<void>,
): Promise<void> {
  const { id: executionId, conversationId } = job.execution;
  let lease: ClusterLease | undefined;
  try {
    let outcome: Outcome;
    try {
      if (job.purpose === 'run' && !job.isWarm) await services.sessions.close(conversationId);
      lease = new ClusterLease(services, job, await crashOf(services, job), demand);
      // From here on the run hears of a loss itself.
      lease.lost.throwIfAborted();
      outcome = await runExecution({ ...services, store: lease.store }, job.execution, lease);
    } finally {
      await lease?.end();
      await onOver();
    }
    lease.lost.throwIfAborted();
    if (outcome.type === 'ended') return await job.finish();
    await job.release(outcome);
  } catch (err) {
    job.abandon();
    await services.sessions.close(conversationId);
    if (lease?.lost.aborted) services.logger.error({ executionId, conversationId }, 'lease lost');
    else services.logger.error({ err, executionId }, 'could not record the end of an execution');
  }
  for (const observer of services.observers) observer.left?.(executionId);
}
