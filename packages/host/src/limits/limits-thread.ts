// The program of a thread.
import { parentPort } from 'node:worker_threads';
import { type CountJob, countEntries } from './count-entries.ts';
import { type SampleJob, takeSample } from './sample.ts';

parentPort?.on('message', async (job: SampleJob | CountJob) => {
  parentPort?.postMessage(job.kind === 'sample' ? takeSample(job) : await countEntries(job));
});
