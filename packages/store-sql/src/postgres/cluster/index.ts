import type { Cluster } from '@harness-runtime/core/internal';
import { ClusterDispatcher } from './dispatcher.ts';
import type { WorkQueue } from './queue/work-queue.ts';

/** The runtime sees only the `Cluster`. Tests and the benchmark also use its queue. */
export function clusterOf(queue: WorkQueue): Cluster & { queue: WorkQueue } {
  return {
    queue,
    createDispatcher: (services, isWorker) => new ClusterDispatcher(services, queue, isWorker),
    evict: (conversationId) => queue.evict(conversationId),
  };
}
