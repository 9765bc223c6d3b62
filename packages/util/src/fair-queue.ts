import { FairScheduler } from './fair-scheduler.ts';

export type FairQueue = <Result>(tenant: string, work: () => Promise<Result>) => Promise<Result>;

/** Runs one piece of work of each tenant at a time, so a tenant that asks for much delays only itself. */
export function createFairQueue(concurrency: number): FairQueue {
  const scheduler = new FairScheduler({ concurrency });
  return async (tenant, work) => {
    const entry = scheduler.enter(tenant, tenant);
    try {
      await entry.acquire();
      return await work();
    } finally {
      entry.leave();
    }
  };
}
