import type { Store } from '@harness-runtime/core';
import type { ExecutionEvent } from '@harness-runtime/protocol';
import { checkEqual } from '../check.ts';
import { COMPLETED, delta, STARTING, TENANT } from './records.ts';
import { checkRefused, readLog, running, type StoreCase, storeCase } from './store-case.ts';

export const subscriptionCases: StoreCase[] = [
  storeCase(
    'wakes a subscriber after each commit, never before',
    ['STO-7', 'STO-11'],
    async (store, context) => {
      context.waitingFor('a wake-up after which the new event can be read');
      const [{ id }, other] = [await running(store), await running(store)];
      for (const [index, draft] of [delta('one'), delta('two'), COMPLETED].entries()) {
        const woken = wakeUpAt(store, id, 4 + index);
        await Promise.all([
          woken,
          checkRefused(store.append(TENANT, id, [delta('lost'), STARTING]), 'INVALID_STATE', 'a bad batch'),
          store.append(TENANT, other.id, [draft]),
          store.append(TENANT, id, [draft]),
        ]);
      }
    },
  ),

  storeCase(
    'stops waking a subscriber that has left, and only that one',
    ['STO-11'],
    async (store, context) => {
      context.waitingFor('a wake-up of the subscriber that stayed');
      const { id } = await running(store);
      let calls = 0;
      const leave = store.subscribe(id, () => calls++);
      const woken = wakeUpAt(store, id, 4);
      leave();
      calls = 0;
      await Promise.all([woken, store.append(TENANT, id, [delta('one')])]);
      checkEqual(calls, 0, 'the number of calls after leaving');
    },
  ),
];

/**
 * Resolves at a wake-up after which the log reaches the sequence. A wake-up may be late, repeated or empty, but
 * the events that it does carry have to be in the log already.
 */
async function wakeUpAt(store: Store, id: string, sequence: number): Promise<void> {
  async function reached(announced: readonly ExecutionEvent[]): Promise<boolean> {
    const log = await readLog(store, id);
    for (const event of announced)
      checkEqual(log[event.sequence - 1], event, 'the stored form of an announced event');
    return log.length >= sequence;
  }
  let leave = (): void => {};
  await new Promise<void>((resolve, reject) => {
    leave = store.subscribe(id, (events) => void reached(events).then((done) => done && resolve(), reject));
  }).finally(() => leave());
}
