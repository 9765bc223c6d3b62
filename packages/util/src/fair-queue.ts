import { Scheduler } from '../../core/src/memory/scheduler.ts';

export type FairQueue = <Result>(tenant: string, work: () => Promise<Result>) => Promise<Result>;

/** Runs one piece of work of each tenant at a time, so a tenant that asks for much delays only itself. */
export function createFairQueue(concurrency: number): FairQueue {
  const scheduler = new Scheduler({ concurrency, maxQueued: Number.POSITIVE_INFINITY });
  return async (tenant, work) => {
    const ticket = scheduler.enter(tenant, tenant);
    try {
      await ticket.acquire();
      return await work();
    } finally {
      ticket.leave();
    }
  };
}
