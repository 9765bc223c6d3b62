import { expect, test } from 'vitest';
import { openClawDialect } from '../src/acp/entries/openclaw-dialect.ts';

test.each([
  [[401], 'MODEL_AUTH'],
  [[200, 400], 'MODEL_REJECTED'],
  [[undefined], 'MODEL_UNAVAILABLE'],
  [[429, 200], undefined],
])('a turn whose model calls gave %j ends with %s, and the next starts clean', async (statuses, code) => {
  const dialect = openClawDialect();
  for (const status of statuses) dialect.readNotification?.('_openclaw/model', { status });
  expect((await dialect.readEnd?.({ stopReason: 'end_turn' }))?.code).toBe(code);
  expect(await dialect.readEnd?.({ stopReason: 'end_turn' })).toBeUndefined();
});

test('an argument that a tool ignores does not change how the call is judged', () => {
  const rawInput = { path: 'secret', paths: ['public'], command: 'ls' };
  const call = openClawDialect().restateCall?.({ toolCallId: '1', name: 'read', rawInput });
  expect(call?.rawInput).toEqual({ path: 'secret' });
});
