import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createFairQueue, ThreadPool } from '@harness-runtime/core/internal';
import type { Look, LookJob } from './look.ts';
import type { Measure, MeasureJob } from './measure.ts';

/** It lies beside this file in the source and in the library. The command's bundle has it as an entry of its own. */
const PROGRAM = `./limits-thread${extname(import.meta.url)}`;

const threads = new ThreadPool<LookJob | MeasureJob, Look | Measure>(
  () => new Worker(new URL(PROGRAM, import.meta.url), { execArgv: ['--no-warnings'] }),
);

/** One fewer than the pool has threads, so that a look never waits for a walk. */
const walks = createFairQueue(3);

export function lookOnThread(job: LookJob): Promise<Look> {
  return threads.run('looks', job) as Promise<Look>;
}

export function measureOnThread(tenant: string, job: MeasureJob): Promise<Measure> {
  return walks(tenant, () => threads.run(`walks of ${tenant}`, job) as Promise<Measure>);
}
