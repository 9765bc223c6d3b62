// The program of a thread. It imports nothing of the core, since a model call waits for it to start.
import { measureMemory } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import type { ForeignCall } from '../translation/translate-call.ts';
import { prepareCall, type RawCall, takeBody } from './prepare-call.ts';
import { type RawFrames, readFrames } from './read-frames.ts';
import { type RawModels, readModels } from './read-models.ts';

const LARGE_BYTES = 8 * 2 ** 20;

parentPort?.on('message', async (job: RawCall | RawFrames | RawModels) => {
  if ('list' in job) return parentPort?.postMessage(readModels(job));
  const source = 'json' in job ? job.json : job.bytes;
  const isLarge = (typeof source === 'string' ? source.length : source.byteLength) > LARGE_BYTES;
  if ('json' in job) parentPort?.postMessage(readFrames(job));
  else await answerCall(job, isLarge);
  if (isLarge) await collectGarbage();
});

async function answerCall(job: RawCall | ForeignCall, isLarge: boolean): Promise<void> {
  const given = takeBody(job);
  if (isLarge) await collectGarbage();
  const call =
    'harnessApi' in job
      ? await (await import('../translation/translate-call.ts')).translateCall(job, given)
      : prepareCall(job, given);
  const body = 'body' in call ? call.body : call;
  parentPort?.postMessage(call, 'parts' in body ? body.parts.map((part) => part.buffer) : []);
}

/** Or the text, its value and its new form would add up. This is Node's one way to ask for it with no flag. */
function collectGarbage(): Promise<unknown> {
  return measureMemory({ execution: 'eager' });
}
