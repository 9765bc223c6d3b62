import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { ThreadPool } from '@harness-runtime/core/internal';
import type { CountJob, Measure } from './count-entries.ts';
import type { Look, LookJob } from './look.ts';

/** It lies beside this file in the source and in the library. The command's bundle has it as an entry of its own. */
const PROGRAM = `./limits-thread${extname(import.meta.url)}`;

const threads = new ThreadPool<LookJob | CountJob, Look | Measure>(
  () => new Worker(new URL(PROGRAM, import.meta.url), { execArgv: ['--no-warnings'] }),
);

export function lookOnThread(job: LookJob): Promise<Look> {
  return threads.run('looks', job) as Promise<Look>;
}

export function countOnThread(tenant: string, job: CountJob): Promise<Measure> {
  return threads.run(`walks of ${tenant}`, job, [job.entries]) as Promise<Measure>;
}
