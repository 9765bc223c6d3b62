import { appendFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Journal } from '../src/eval/journal.ts';
import { resultOf } from '../src/eval/outcome.ts';
import { planTrials } from '../src/eval/plan.ts';
import { csvOf, reportOf } from '../src/eval/report.ts';
import { readSuite } from '../src/eval/suite.ts';
import { reportText } from '../src/terminal/eval-report.ts';

async function setUp() {
  const directory = await mkdtemp(join(tmpdir(), 'eval-test-'));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  const open = () => {
    const journal = new Journal(join(directory, 'results'));
    onTestFinished(journal.close);
    return journal;
  };
  async function read(content) {
    const path = join(directory, 'tasks.yaml');
    await writeFile(path, typeof content === 'string' ? content : JSON.stringify(content));
    return readSuite(path);
  }
  return { directory, open, read };
}

const TASK = { name: 'a', prompt: 'Go', check: 'true' };
const withLine = (line) =>
  `candidates: [mock]\ntasks:\n  - name: a\n    prompt: Go\n    check: ls\n    ${line}`;

test.each([
  [withLine('repo: x'), 'line 6: tasks.0.repo is not a known key'],
  [withLine('').replace('ls', '! grep TODO a'), 'line 5: YAML would drop the !'],
  [withLine('ref: main'), 'line 3: tasks.0.repository is missing, and ref needs one'],
  [withLine('ref: 1.10'), 'line 6: tasks.0.ref must be text. Put it in quotes'],
  [withLine('limits: { maxCostUsd: $2 }'), 'line 6: tasks.0.limits.maxCostUsd must be a number'],
  [withLine('environment: { setup: npm ci }'), 'line 6: tasks.0.environment.setup must be a list'],
  [
    withLine('environment: { setup: [], secrets: { A: b } }'),
    'line 6: tasks.0.environment.secrets.A must come from a variable',
  ],
  [{ candidates: ['mock'], tasks: [{ ...TASK, check: undefined }] }, 'tasks.0.check is missing'],
  [{ candidates: ['mock'], tasks: [{ ...TASK, check: true }] }, 'tasks.0.check.command must be text'],
  [{ candidates: ['mock'], tasks: [TASK, TASK] }, 'tasks.1 has the name of an earlier one'],
  [
    { candidates: [{ model: 'm' }], tasks: [TASK] },
    'candidates.0 must have exactly one of provider and profile',
  ],
  [{ candidates: ['mock'], repeats: 100_001, tasks: [TASK] }, 'asks for 100001 trials'],
])('a wrong file is refused at its place (%#)', async (content, message) => {
  await expect((await setUp()).read(content)).rejects.toThrow(message);
});

test('the shared password goes to a lone host, and among several each needs its own', async () => {
  const { read } = await setUp();
  vi.stubEnv('HARNESS_GIT_PASSWORD', 'shared');
  vi.stubEnv('OWN', 'own');
  const passwordsOf = async (...tasks) =>
    (await read({ candidates: ['mock'], tasks })).tasks.map(({ git }) => git.credentials?.password);
  const first = { ...TASK, repository: 'https://a.example/x.git' };
  const credentials = { username: 'bot', passwordEnv: 'OWN' };
  const second = { ...TASK, name: 'b', repository: 'https://b.example/x.git', credentials };
  expect(await passwordsOf(first)).toEqual(['shared']);
  expect(await passwordsOf(first, second)).toEqual([undefined, 'own']);
});

test("a trial's key follows its work, and not its name, its place or a secret", async () => {
  const { read, open } = await setUp();
  const journal = open();
  const keysOf = async (tasks, candidates = ['mock']) =>
    (await planTrials(undefined, await read({ candidates, tasks }), journal)).map(({ key }) => key);
  const task = { ...TASK, repository: 'https://u:one@a.example/x.git' };
  const [key] = await keysOf([task]);
  expect(await keysOf([{ ...task, name: 'b', repository: 'https://u:two@a.example/x.git' }])).toEqual([key]);
  expect(await keysOf([TASK, { ...task, name: 'b' }])).toContain(key);
  expect(new Set(await keysOf([task, { ...task, name: 'twin' }])).size).toBe(2);
  expect(await keysOf([task], [{ provider: 'mock', model: 'm' }])).not.toContain(key);
  const edits = {
    prompt: 'Stop',
    check: 'ls',
    ref: 'v2',
    environment: { setup: [] },
    limits: { maxSteps: 1 },
  };
  for (const [name, value] of Object.entries(edits))
    expect(await keysOf([{ ...task, [name]: value }]), name).not.toContain(key);
  journal.restart();
  expect(await keysOf([task])).not.toContain(key);
});

test('the journal admits one process, and survives a line that a crash cut off', async () => {
  const { open, directory } = await setUp();
  const first = open();
  first.append({ type: 'result', key: 'a', result: { outcome: 'passed' } });
  expect(open).toThrow('running already');
  first.close();
  await appendFile(join(directory, 'results/journal.jsonl'), '{"type":"resu');
  const second = open();
  second.append({ type: 'result', key: 'b', result: { outcome: 'failed' } });
  second.close();
  const third = open();
  expect([third.id, ...third.results.keys()]).toEqual([first.id, 'a', 'b']);
});

test.each([
  ['failed', 'CHECK_FAILED'],
  ['failed', 'PROVIDER_ERROR'],
  ['failed', 'LIMIT_EXCEEDED', { limit: 'maxCostUsd', value: 1 }],
  ['fault', 'LIMIT_EXCEEDED', { limit: 'maxCostUsd' }],
  ['fault', 'LIMIT_EXCEEDED', { limit: 'budget.maxTokens', value: 1 }],
  ['fault', 'MODEL_RATE_LIMITED'],
  ['fault', 'A_LATER_CODE'],
])(
  'the outcome is %s for %s %j, and a fault before the harness has started',
  (outcome, code, details = {}) => {
    const execution = { state: 'failed', error: { code, details }, effectiveConfig: {} };
    expect(resultOf({ ...execution, startedAt: 'then' }, 1).outcome).toBe(outcome);
    expect(resultOf(execution, 1).outcome).toBe('fault');
  },
);

test('a report counts no fault, takes no unknown cost for zero, and keeps names as text', async () => {
  const { read, open } = await setUp();
  const journal = open();
  const tasks = [{ ...TASK, name: '=1+1\u001b[2J', prompt: '@SUM(A1),\n"x"' }];
  const suite = await read({ candidates: ['priced', 'unpriced'], repeats: 3, tasks });
  const trials = await planTrials(undefined, suite, journal);
  const results = [
    { outcome: 'passed', costUsd: 0.1, workMs: 1000 },
    { outcome: 'passed', costUsd: 0.1, workMs: 1000 },
    { outcome: 'failed', costUsd: 0.2, workMs: 2000 },
    { outcome: 'passed', workMs: 1000 },
    { outcome: 'fault', costUsd: 5, workMs: 9000, error: { code: 'MODEL_UNAVAILABLE', message: 'Down.' } },
  ];
  for (const [at, result] of results.entries())
    journal.append({ type: 'result', key: trials[at].key, result });
  const report = reportOf(suite, trials, journal);

  const csv = csvOf(report).split('\r\n');
  expect(csv.slice(0, 4)).toEqual([
    'scope,task,candidate,trials,passed,failed,faults,pending,passRate,costUsd,meanCostUsd,costPerPassUsd,meanWorkMs,commit,prompt',
    'candidate,,priced,3,1,1,1,0,0.500000000,0.300000000,0.150000000,0.300000000,1500,,',
    'candidate,,unpriced,3,2,0,0,1,1,,,,1000,,',
    `task,'=1+1\u001b[2J,,6,3,1,1,1,0.750000000,,,,1250,,"'@SUM(A1),\n""x"""`,
  ]);
  const text = reportText(report);
  expect(text).toMatch(/^priced +1\/2 +50% +1 +\$0.1500 +\$0.3000 +1.5 s$/m);
  expect(text).toMatch(/^=1\+1\\u001b\[2J +- +unpriced +2\/2 +100% +0 +- +- +1.0 s$/m);
  expect(text).not.toContain('\u001b');
});
