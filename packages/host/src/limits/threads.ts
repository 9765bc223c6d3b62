import { startThread, ThreadPool } from '@harness-runtime/util/internal';
import type { CountJob, Measure } from './count-entries.ts';
import type { Look, LookJob } from './look.ts';

const threads = new ThreadPool<LookJob | CountJob, Look | Measure>(() =>
  startThread('limits-thread', import.meta.url),
);

export function lookOnThread(job: LookJob): Promise<Look> {
  return threads.run('looks', job) as Promise<Look>;
}

export function countOnThread(tenant: string, job: CountJob): Promise<Measure> {
  return threads.run(`walks of ${tenant}`, job, [job.entries]) as Promise<Measure>;
}
