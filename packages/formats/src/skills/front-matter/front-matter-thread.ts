// The program of a thread. It has no import that it can do without, since a request waits for it to start.
import { parentPort } from 'node:worker_threads';
import { type FrontMatterJob, parseFrontMatter } from './parse.ts';

parentPort?.on('message', (job: FrontMatterJob) => parentPort?.postMessage(parseFrontMatter(...job)));
