import { expect, test } from 'vitest';
import { checkEqual } from '../src/check.ts';
import { formatReport, registerSuite, runSuite, type Suite } from '../src/index.ts';

const pass = { name: 'passes', rules: ['A-1'], run: async () => {} };
const fail = { name: 'fails', rules: ['A-10', 'A-2'], run: async () => checkEqual(2, 1, 'the count') };
const skip = { name: 'is left out', rules: ['A-3'], skip: () => 'It does not apply.', run: fail.run };
const suiteOf = (...cases): Suite => ({ name: 'sample', cases, setUp: () => ({}) });

test('a report names the rule, what was expected, what was seen and why a case was skipped', async () => {
  const heard = [];
  const report = await runSuite(suiteOf(pass, fail, skip), { onResult: (result) => heard.push(result) });
  expect(report).toMatchObject({ ok: false, passed: 1, failed: 1, skipped: 1, results: heard });
  expect(formatReport({ ...report, durationMs: 1234 }, 'text')).toBe(
    [
      'sample',
      'pass  passes [A-1]',
      'FAIL  fails [A-10, A-2]',
      '      expected: the count to be 1',
      '      seen:     2',
      'skip  is left out [A-3]',
      '      reason: It does not apply.',
      '1 passed, 1 failed, 1 skipped in 1.2 s\n',
    ].join('\n'),
  );
  const xml = formatReport(report, 'junit');
  expect(xml).toContain('tests="3" failures="1" errors="0" skipped="1"');
  expect(xml).toContain('<failure message="A-10, A-2: expected the count to be 1">');
  expect(xml).toContain('<skipped message="It does not apply."/>');
  expect(() => formatReport(report, 'tap')).toThrow('Use text, json or junit');
});

test('text from the subject stays text in every format', async () => {
  const text = '</failure>"&\u001b[2J\u009b\u202e\0\ud800\npass  forged 😀';
  const report = await runSuite(suiteOf({ ...pass, run: () => Promise.reject(new Error(text)) }));
  for (const format of ['text', 'json', 'junit']) {
    const output = formatReport(report, format);
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
    expect(output).not.toContain('\npass  forged');
    expect(output).toContain('😀');
  }
  expect(formatReport(report, 'junit').match(/<\/failure>/g)).toHaveLength(1);
  expect(JSON.parse(formatReport(report, 'json'))).toEqual(report);
});

test('`only` takes part of a name or a whole rule id, and refuses what matches nothing', async () => {
  const namesFor = async (only) =>
    (await runSuite(suiteOf(pass, fail, skip), { only })).results.map(({ name }) => name);
  expect(await namesFor('A-1')).toEqual(['passes']);
  expect(await namesFor(['left', 'A-2'])).toEqual(['fails', 'is left out']);
  await expect(namesFor(['passes', 'nothing'])).rejects.toThrow('matches "nothing"');
  await expect(runSuite(suiteOf(pass), { timeoutMs: Number.NaN })).rejects.toThrow('time limit');
});

test('a case that never ends is aborted and cleaned up, and the next one runs', async () => {
  const cleaned = [];
  const stuck = {
    ...pass,
    run({ signal, defer, waitingFor }) {
      defer(() => cleaned.push('first'));
      defer(() => cleaned.push(`second, aborted: ${signal.aborted}`));
      waitingFor('an answer');
      return new Promise(() => {});
    },
  };
  const { results } = await runSuite(suiteOf(stuck, pass), { timeoutMs: 20 });
  expect(results).toMatchObject([
    { status: 'failed', expected: 'an answer within 20 ms' },
    { status: 'passed' },
  ]);
  expect(cleaned).toEqual(['second, aborted: true', 'first']);
});

test('set-up runs once, and its failure fails every case', async () => {
  const steps = [];
  const tearDown = (shared) => void steps.push(shared);
  await runSuite({ ...suiteOf(pass, fail), setUp: () => ({ number: steps.push('set-up') }), tearDown });
  const setUp = () => Promise.reject(new Error('no database'));
  const { results } = await runSuite({ ...suiteOf(pass, skip), setUp, tearDown });
  expect(results.map(({ seen }) => seen)).toEqual(['Error: no database', 'Error: no database']);
  expect(steps).toEqual(['set-up', { number: 1 }]);
});

test('a registered case passes, throws or skips in the test runner', async () => {
  const bodies = [];
  registerSuite(suiteOf(pass, fail, skip), {
    describe: (_name, body) => body(),
    test: (_name, body) => bodies.push(body),
    afterAll: () => {},
  });
  const reasons = [];
  const outcomes = await Promise.allSettled(
    bodies.map((body) => body({ skip: (reason) => reasons.push(reason) })),
  );
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(outcomes[1].reason.message).toContain('[A-10, A-2]');
  expect(reasons).toEqual(['It does not apply.']);
});

test('of two large values, a failure shows where they first differ', async () => {
  const valueWith = (time) => ({ text: 'x'.repeat(300), events: [{ time: 1 }, { time }] });
  const run = async () => checkEqual(valueWith(3), valueWith(2), 'the log');
  const { results } = await runSuite(suiteOf({ ...pass, run }));
  expect(results).toMatchObject([{ expected: 'the log to have 2 at .events[1].time', seen: '3' }]);
});
