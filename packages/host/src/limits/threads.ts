import { startThread, ThreadPool } from '@harness-runtime/util/internal';
import type { CountJob, Measure } from './count-entries.ts';
import type { Sample, SampleJob } from './sample.ts';

const threads = new ThreadPool<SampleJob | CountJob, Sample | Measure>(() =>
  startThread('limits-thread', import.meta.url, { isUrgent: true }),
);

export function sampleOnThread(job: SampleJob): Promise<Sample> {
  return threads.run('samples', job) as Promise<Sample>;
}

export function countOnThread(tenant: string, job: CountJob): Promise<Measure> {
  return threads.run(`walks of ${tenant}`, job, [job.entries]) as Promise<Measure>;
}
