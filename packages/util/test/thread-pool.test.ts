import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { ThreadPool } from '../src/thread-pool.ts';

const PROGRAM = `
const { parentPort, threadId } = process.getBuiltinModule('node:worker_threads');
parentPort.on('message', (job) => {
  if (job === 'throw') throw new Error('It broke.');
  if (job === 'exit') process.exit(1);
  if (job === 'answer') parentPort.postMessage(threadId);
});`;

test('a thread is used again, a dead one fails only its own job, and closing ends the rest', async () => {
  const pool = new ThreadPool(() => new Worker(PROGRAM, { eval: true }));
  const first = await pool.run('a', 'answer');
  expect(await pool.run('b', 'answer')).toBe(first);
  await expect(pool.run('a', 'throw')).rejects.toThrow('It broke.');
  await expect(pool.run('a', 'exit')).rejects.toThrow('no answer');
  expect(await pool.run('a', 'answer')).not.toBe(first);

  const left = Promise.allSettled([pool.run('a', 'hang'), pool.run('a', 'answer')]);
  await pool.run('b', 'answer');
  await pool.close(new Error('Closed.'));
  expect((await left).map(({ reason }) => reason.message)).toEqual(['Closed.', 'Closed.']);
});
