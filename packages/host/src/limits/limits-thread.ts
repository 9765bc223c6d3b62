// The program of a thread.
import { parentPort } from 'node:worker_threads';
import { type LookJob, look } from './look.ts';
import { type MeasureJob, measure } from './measure.ts';

parentPort?.on('message', async (job: LookJob | MeasureJob) => {
  parentPort?.postMessage(job.kind === 'look' ? look(job) : await measure(job));
});
