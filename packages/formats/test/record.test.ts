import { expect, test } from 'vitest';
import { recordOf } from '../src/prompt/record.ts';

const callsOf = async function* (count) {
  for (let index = 0; index < count; index++) {
    const callId = `call ${index}`;
    yield [
      { type: 'tool.started', data: { callId, name: 'shell', input: { command: `step ${index};` } } },
      {
        type: 'tool.completed',
        data: { callId, status: 'succeeded', output: `${'x'.repeat(900)} end ${index};` },
      },
    ];
  }
};

test('a long record shortens its oldest results before it leaves out a call', async () => {
  const text = (await recordOf(callsOf(100), { maxLength: 64_000 })).join('');
  expect(text.length).toBeLessThanOrEqual(64_000);
  expect(text.match(/step \d+;/g)).toHaveLength(100);
  expect([text.includes('end 0;'), text.includes('end 99;')]).toEqual([false, true]);
});

test('a record that is still too long keeps its newest lines whole, and says that it is cut', async () => {
  const [mark, ...lines] = await recordOf(callsOf(1000), { maxLength: 24_000 });
  expect(mark).toBe('[Earlier steps are left out.]');
  expect(lines.join('').length).toBeLessThanOrEqual(24_000);
  expect(lines.at(-1)).toContain('end 999;');
});
