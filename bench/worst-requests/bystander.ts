import { setTimeout as sleep } from 'node:timers/promises';
import type { Http } from '../http.ts';

const INTERVAL_MS = 10;

/**
 * Starts a piece of work every 10 ms until told to stop, whether or not the last is over, and gives how long each took.
 * The time counts from when it was due, so a stall shows in every request that it delays.
 */
export async function atFixedRate(
  work: (count: number) => Promise<unknown>,
  until: Promise<unknown>,
): Promise<number[]> {
  const waits: Promise<number>[] = [];
  const began = performance.now();
  let isOver = false;
  const over = until.finally(() => {
    isOver = true;
  });
  over.catch(() => {});
  for (let count = 0; !isOver; count++) {
    const due = began + count * INTERVAL_MS;
    const earlyMs = due - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    const from = Math.min(due, performance.now());
    waits.push(work(count).then(() => performance.now() - from));
  }
  await over;
  return Promise.all(waits);
}

/** It creates a conversation, reads one, and lists a page of them, in turn. */
export async function ordinaryWork(http: Http): Promise<(count: number) => Promise<unknown>> {
  const create = (): Promise<{ id: string }> => http.json('/v1/conversations', { metadata: { team: 'a' } });
  const { id } = await create();
  const kinds = [
    create,
    () => http.json(`/v1/conversations/${id}`),
    () => http.json('/v1/conversations?limit=20'),
  ];
  return async (count) => kinds[count % kinds.length]?.();
}
