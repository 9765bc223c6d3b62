// The program of a thread.
import { parentPort } from 'node:worker_threads';
import { type CountJob, countEntries } from './count-entries.ts';
import { type LookJob, look } from './look.ts';

parentPort?.on('message', async (job: LookJob | CountJob) => {
  parentPort?.postMessage(job.kind === 'look' ? look(job) : await countEntries(job));
});
