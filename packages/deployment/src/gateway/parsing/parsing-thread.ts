// The program of a thread. It imports nothing of the core, since a model call waits for it to start.
import { parentPort } from 'node:worker_threads';
import { prepareCall, type RawCall } from './prepare-call.ts';
import { type RawFrames, readFrames } from './read-frames.ts';

parentPort?.on('message', (job: RawCall | RawFrames) => {
  if ('json' in job) return parentPort?.postMessage(readFrames(job));
  const call = prepareCall(job);
  parentPort?.postMessage(call, 'parts' in call ? call.parts.map((part) => part.buffer) : []);
});
