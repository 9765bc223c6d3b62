import { createKeyedLock } from '@harness-runtime/host/internal';
import { expect, test, vi } from 'vitest';
import { createStoppable, STOP_GRACE_MS } from '../src/files/stoppable.ts';

const endless = (signal: AbortSignal) =>
  new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
  });

test("a stopped execution's snapshots end after the grace, and others only with their conversation", async () => {
  vi.useFakeTimers();
  const { run, abandon } = createStoppable(createKeyedLock());
  const execution = { id: 'exec_1', conversationId: 'conv_1' };
  const ended: string[] = [];
  const note = (name: string) => (error) => ended.push(`${name} ${error.code}`);
  run({ conversationId: 'conv_1' }, endless).catch(note('listing'));
  run(execution, endless).catch(note('opening'));
  run(execution, endless, AbortSignal.abort()).catch(note('closing'));
  run({ conversationId: 'conv_2' }, endless).catch(note('other'));

  await vi.advanceTimersByTimeAsync(STOP_GRACE_MS - 1);
  expect(ended).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(ended.splice(0)).toEqual(['opening LIMIT_EXCEEDED', 'closing LIMIT_EXCEEDED']);
  abandon('conv_1');
  await vi.advanceTimersByTimeAsync(0);
  expect(ended.splice(0)).toEqual(['listing NOT_FOUND']);
  abandon();
  await vi.advanceTimersByTimeAsync(0);
  expect(ended).toEqual(['other STORE_UNAVAILABLE']);
});
