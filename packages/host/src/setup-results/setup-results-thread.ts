// The program of a thread. Its calls are synchronous, which for many small files is several times as quick.
import { parentPort } from 'node:worker_threads';
import { capture } from './capture.ts';
import { discardAdded } from './discard.ts';
import { NotCacheable } from './format.ts';
import { relocate } from './relocate.ts';
import { backdate, restore } from './restore.ts';
import { survey } from './survey.ts';

const JOBS = { survey, capture, backdate, restore, relocate, discardAdded };
export type Jobs = typeof JOBS;

export interface Message {
  name: keyof Jobs;
  job: unknown;
  /** Shared. It becomes 1 when the job is to stop. */
  stop: Int32Array;
}

export type Answer = { value: unknown } | { error: unknown } | { refusal: string };

parentPort?.on('message', async ({ name, job, stop }: Message) => {
  const throwIfStopped = (): void => {
    if (Atomics.load(stop, 0) === 1) throw new Error('The job was stopped.');
  };
  let answer: Answer;
  try {
    throwIfStopped();
    answer = { value: await JOBS[name](job as never, throwIfStopped) };
  } catch (error) {
    answer = error instanceof NotCacheable ? { refusal: error.message } : { error };
  }
  parentPort?.postMessage(answer);
});
