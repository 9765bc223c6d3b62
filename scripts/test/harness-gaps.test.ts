import { expect, test } from 'vitest';
import { faultsOf } from '../harness-gaps.ts';

const cases = [{ name: 'streams', proves: 'event.streaming' }, { name: 'diffs' }];
const run = (streams, diffs) => [
  { name: 'streams', status: streams },
  { name: 'diffs', status: diffs },
];
const claims = { 'event.streaming': 'native', 'policy.enforce': 'unsupported' };

test.each([
  [run('passed', 'passed'), [], []],
  [run('passed', 'failed'), ['diffs'], []],
  [run('passed', 'failed'), [], ['it fails "diffs"']],
  [run('passed', 'passed'), ['diffs'], ['"diffs" is no gap any more']],
  [run('skipped', 'passed'), [], ['it claims event.streaming, which no case showed']],
  [
    run('failed', 'passed'),
    ['streams'],
    ['it claims event.streaming, which no case showed', 'it fails "streams"'],
  ],
])('the matrix holds a manifest to its run: %#', (results, gaps, faults) => {
  expect(faultsOf(results, cases, claims, gaps)).toEqual(faults);
});
