import { expect, test } from 'vitest';
import { markCheapest } from '../../sdk/src/compare.ts';
import { comparisonText } from '../src/terminal/comparison.ts';

const row = (label, passed, costUsd) => ({
  label,
  outcome: passed ? 'succeeded' : 'failed',
  check: { passed, attempts: 1 },
  costUsd,
  artifacts: [],
  execution: { effectiveConfig: { check: {} } },
});

test.each([
  [[row('a', false, 1), row('b', true, 3), row('c', true, 2)], 'Cheapest that passed: c ($2.0000).'],
  [[row('a', true, 0), row('b', true, 0)], 'Cheapest that passed: a ($0.0000).\nPassed at the same cost: b.'],
  [
    [row('a', true), row('b', true, 1)],
    'Cheapest that passed: b ($1.0000).\nPassed at an unknown cost, which may be lower: a.',
  ],
  [[row('a', true), row('b', false, 1)], 'Cheapest that passed: a (the only one, at an unknown cost).'],
  [[row('a', true), row('b', true)], 'Passed, each at an unknown cost, so none is the cheapest: a, b.'],
  [[row('a', false, 1), row('b', false, 2)], 'No candidate passed the check.'],
])('a comparison names the cheapest that passed (%#)', (rows, verdict) => {
  expect(comparisonText(markCheapest(rows), { withIds: false }).split('\n\n').at(-1)).toBe(verdict);
});
