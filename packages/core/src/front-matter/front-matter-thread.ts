// The program of a thread. It has no import that it can do without, since a request waits for it to start.
import { parentPort } from 'node:worker_threads';
import { parseFrontMatter } from './parse.ts';

parentPort?.on('message', (job: Parameters<typeof parseFrontMatter>) =>
  parentPort?.postMessage(parseFrontMatter(...job)),
);
