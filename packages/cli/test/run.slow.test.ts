import { execFileSync, spawnSync } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { HARNESS_IDS } from '../src/harnesses.ts';
import { newUser } from './support.ts';

const ESC = '\u001b';

async function userOf(vendor) {
  const user = await newUser();
  const vendors = await user.withHarnesses();
  // Any other harness that the cache holds reads the same variables, and would be ready too.
  const others = HARNESS_IDS.filter((id) => !['claude-code', 'codex', 'agent'].includes(id));
  const providers = Object.fromEntries(others.map((id) => [id, { command: './absent' }]));
  const HARNESS_CONFIG = await user.write('c.yaml', JSON.stringify({ providers }));
  Object.assign(user.env, vendors[vendor], { HARNESS_CONFIG });
  return { ...user, ...vendors };
}

test.each(['anthropic', 'openai'])(
  'the one ready harness (%s) works in place, with whole requests shown and answers read from stdin',
  async (vendor) => {
    const user = await userOf(vendor);
    const content = `${Array.from({ length: 40 }, (_, index) => `line ${index}`).join('\n')}\n`;
    const command = `echo ${'x'.repeat(400)}; touch denied.txt`;
    const task = script({ write: { path: 'notes.txt', content } }, { run: command }, { say: 'Finished.' });
    const { code, stdout, stderr } = await user.harness(
      ['run', '--instructions', 'Be brief, please.', task],
      { input: 'y\nn\n' },
    );

    expect({ code, stdout }).toEqual({ code: 0, stdout: 'Finished.\n' });
    expect(stderr).toMatch(/\| +\+?line 39\n/);
    expect(stderr).toContain(`| command: ${command}\n`);
    expect(stderr).not.toContain(ESC);
    expect(JSON.stringify(user.model.requests.at(-1).body)).toContain('Be brief, please.');
    expect(await readFile(join(user.project, 'notes.txt'), 'utf8')).toBe(content);
    expect(await readdir(user.project)).toEqual(['notes.txt']);
    expect([await user.leftInTemp(), await readdir(user.home)]).toEqual([[], []]);
  },
);

test('with the task on stdin and no terminal, it denies and says how to allow', async () => {
  const user = await userOf('openai');
  const input = `${script({ run: 'touch made.txt' })}\ny\n`;
  expect((await user.harness(['run'], { input })).stderr).toContain('pass --policy allow');
  expect(await readdir(user.project)).toEqual([]);
  expect((await user.harness(['run', '--policy', 'allow'], { input })).code).toBe(0);
  expect(await readdir(user.project)).toEqual(['made.txt']);
});

test('parallel approvals come one at a time, and a question takes the number of an option', async () => {
  const user = await userOf('anthropic');
  const task = script(
    { parallel: [{ run: 'touch one' }, { run: 'touch two' }] },
    { ask: { question: 'Which colour?', options: ['red', 'blue'] } },
    { say: '{{result}}' },
  );
  const { stdout, stderr } = await user.harness(['run', task], { input: 'n\ny\n2\n' });
  const [, approved] = /command: touch (\w+)\n.*\nAllow\? \[y\/N\] y/.exec(stderr);
  expect(await readdir(user.project)).toEqual([approved]);
  expect(stdout).toContain('blue');
});

test('Ctrl-C cancels, and leaves no process and no file', async () => {
  const user = await userOf('anthropic');
  const [fifo, marker] = [join(user.project, 'started'), `600.${process.pid}`];
  execFileSync('mkfifo', [fifo]);
  const command = user.start([
    'run',
    '--policy',
    'allow',
    script({ run: `sleep ${marker} & echo > ${fifo}; wait` }),
  ]);
  await readFile(fifo);
  const sleepers = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).match(`(^|\n)sleep ${marker}`);
  await expect.poll(sleepers).not.toBeNull();
  expect(await command.stop('SIGINT')).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('Cancelled.'),
  });
  expect(sleepers()).toBeNull();
  expect(await user.leftInTemp()).toEqual([]);
});

test('on a terminal, a piped task still asks, and a line typed earlier approves nothing', async ({
  skip,
}) => {
  const version = spawnSync('/usr/bin/script', ['--version'], { encoding: 'utf8' }).stdout;
  skip(!version?.includes('util-linux'), 'needs the script program of util-linux');
  const user = await userOf('openai');
  const session = user.onTerminal(
    `echo ${script({ run: 'touch first' }, { run: 'touch second' })} | harness run`,
  );
  session.stdin.write('y\n');
  await session.printed(/command: touch first[\s\S]*Allow\?/);
  session.stdin.write('n\n');
  await session.printed(/command: touch second[\s\S]*Allow\?/);
  session.stdin.write('y\n');
  expect(await session.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`${ESC}[33mApproval needed`),
  });
  expect(await readdir(user.project)).toEqual(['second']);
});

test('a model error is a failure with its code', async () => {
  const user = await userOf('openai');
  const { code, stderr } = await user.harness([
    'run',
    '--model',
    'gpt-5.5',
    script({ fail: { status: 401 } }),
  ]);
  expect(user.model.requests.at(-1).model).toBe('gpt-5.5');
  expect(stderr).toContain('(MODEL_AUTH)');
  expect(code).toBe(1);
});

test('control characters are spelled out in text, in approvals and in JSON', async () => {
  const user = await userOf('openai');
  const hostile = `a${ESC}[2Jb\rc\u009bd\u202ee`;
  const task = script({ say: hostile, run: `echo '${hostile}\u200b'` }, { say: 'end' });
  const text = await user.harness(['run', task], { input: 'y\n' });
  const spelled = String.raw`a\u001b[2Jb\u000dc\u009bd\u202ee`;
  expect(text.stdout).toBe(`${spelled}\nend\n`);
  expect(text.stderr).toContain(`command: echo '${spelled}\\u200b'`);

  const json = await user.harness(['run', '--json', '--provider', 'mock', hostile]);
  const events = json.stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.find(({ type }) => type === 'output.text.done').data.text).toBe(hostile);
  expect(events.at(-1).type).toBe('run.completed');
  expect(text.stderr + json.stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
});

test('a reader that leaves cancels the task', async () => {
  const user = await userOf('openai');
  const command = user.start(['run', script({ say: 'word '.repeat(1000), delayMs: 50, hang: true })]);
  await command.printed(/word/);
  command.stdout.destroy();
  expect((await command.ended).code).toBe(130);
  expect(await user.leftInTemp()).toEqual([]);
});

test('with no harness ready, or several, it lists the choices', async () => {
  const user = await newUser();
  const none = await user.harness(['run', 'hello']);
  expect(none.stderr).toMatch(/harness install claude-code.*ANTHROPIC_API_KEY[\s\S]*harness install codex/);
  const { anthropic, openai } = await user.withHarnesses();
  const both = await user.harness(['run', 'hello'], { env: { ...anthropic, ...openai } });
  expect(both.stderr).toContain('--provider: claude-code, codex');
  expect([none.code, both.code]).toEqual([1, 2]);
});
