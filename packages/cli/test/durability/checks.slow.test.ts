import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCRIPTED_USAGE, script, startScriptedModel } from '@harness-runtime/scripted-model';
import { expect, onTestFinished, test } from 'vitest';
import { sh } from '../../../deployment/test/files-support.ts';
import { skipWithoutSandbox } from '../../../host/test/sandbox-support.ts';
import { newUser } from '../support.ts';
import { MODEL_KEY } from './real-harnesses.ts';
import { ADMIN_KEY, ALLOW, dataOf, patiently, startService, uniqueSleep } from './service.ts';

await skipWithoutSandbox();

const DONE = { say: 'Done.' };
const CALL_TOKENS = SCRIPTED_USAGE.inputTokens + SCRIPTED_USAGE.outputTokens;

/** The built-in agent on the scripted model, behind the gateway and in the sandbox. */
async function serve(config = {}, user = undefined) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const env = { PATH: '/usr/bin:/bin', ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: MODEL_KEY };
  const service = await startService(config, { user, env });
  const patchOf = async ({ id }) => (await service.client.downloadPatch(id)).text();
  const patched = async (execution) =>
    [...(await patchOf(execution)).matchAll(/^diff --git a\/(\S+)/gm)].map(([, name]) => name);
  return Object.assign(service, { model, patchOf, patched });
}

function task(command, steps = [DONE], { maxAttempts = undefined, ...config } = {}) {
  return {
    providerId: 'agent',
    input: script(...steps),
    config: { ...ALLOW, model: 'claude-sonnet-4-5', check: command && { command, maxAttempts }, ...config },
  };
}

const verdictsOf = (execution) => dataOf(execution, 'check.completed');
const noticesOf = (execution) => dataOf(execution, 'notice').map(({ code }) => code);

test('a check is a shell script in the sandbox, with what the agent has and no more', async () => {
  const limits = { limits: { maxOutputLength: 4_000_000 }, sandbox: { limits: { processes: 40 } } };
  const { complete, user, dataDir, url } = await serve(limits);
  const verdictOf = async (command) => verdictsOf(await complete(task(command)))[0];
  const [left, flood] = [uniqueSleep(), uniqueSleep()];
  const outside = await user.write('home/private', 'of the operator');

  expect(await verdictOf('false | cat\necho reached')).toMatchObject({ exitCode: 1, output: '' });
  expect(
    await verdictOf('echo A=1 > vars\nsource vars\necho $A\necho two >&2\ncat\necho three'),
  ).toMatchObject({
    passed: true,
    output: '1\ntwo\nthree\n',
  });
  expect(await verdictOf(`setsid ${left.command} & echo started`)).toMatchObject({ passed: true });
  expect(left.count()).toBe(0);
  expect(await verdictOf("printf 'a\\0\\377b'; exit 7")).toMatchObject({ exitCode: 7, output: 'a\0\uFFFDb' });
  expect(await verdictOf('yes')).toMatchObject({
    passed: false,
    exitCode: null,
    truncated: true,
    output: expect.stringMatching(/y\n.*limits.maxOutputLength\).]$/s),
  });

  const { output } = await verdictOf(
    `env; cat ${outside} || echo no file; ls ${dataDir}/*.db || echo no store
    (: > /dev/tcp/127.0.0.1/${new URL(url).port}) || echo no server`,
  );
  expect(output).toMatch(/no file.*no store.*no server/s);
  for (const secret of [ADMIN_KEY, MODEL_KEY, 'of the operator']) expect(output).not.toContain(secret);

  const greedy = await complete(task(`for _ in $(seq 60); do ${flood.command} & done; wait`));
  expect(greedy.error).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('processes'),
  });
  expect(flood.count()).toBe(0);
  const next = await complete({ conversationId: greedy.conversationId, ...task('true') });
  expect([next.state, noticesOf(next)]).toEqual(['succeeded', []]);
});

test("a check reaches the agent's server, which outlives CHECK_FAILED with the agent's memory", async () => {
  const { complete } = await serve();
  const listen =
    "require('net').createServer((c) => c.end('served')).listen(8123, () => fs.writeFileSync('up', ''))";
  const run = `${process.execPath} -e "${listen}" >/dev/null 2>&1 & until test -e up; do sleep 0.05; done`;
  const probe = 'cat < /dev/tcp/127.0.0.1/8123';
  const first = task(`${probe}; exit 1`, [{ run }, DONE]);
  const failed = await complete({ ...first, input: `The word is quince. ${first.input}` });
  expect(failed.error).toMatchObject({ code: 'CHECK_FAILED', message: expect.stringMatching(/served$/) });

  const next = await complete({
    conversationId: failed.conversationId,
    ...task(probe, [{ recall: 'quince' }]),
  });
  expect(next).toMatchObject({ state: 'succeeded', finalOutput: 'remembered' });
  expect(noticesOf(next)).toEqual([]);
});

test('in a directory in place, the patch has what the agent changed, and git runs nothing that a check left', async () => {
  const user = await newUser();
  const path = join(user.root, 'roots/app');
  sh(path, 'git init -q; echo 0 | tee code other stale > /dev/null; git add .; git commit -qm first');
  const service = await serve({ workspaces: { roots: [join(user.root, 'roots')] } }, user);
  const { id: conversationId } = await service.client.createConversation({ workspace: { path } });
  const command = `date +%N | tee coverage.xml report other > /dev/null; rm -f stale; echo formatted >> code
    git config core.fsmonitor 'touch ran'; test -e fixed`;
  const steps = [
    { run: 'echo 1 > code' },
    DONE,
    { afterFailedCheck: true, run: 'rm report; touch fixed' },
    DONE,
  ];
  const ended = await service.complete({ conversationId, ...task(command, steps, { maxAttempts: 2 }) });

  expect(ended).toMatchObject({ state: 'succeeded', check: { passed: true, attempts: 2 } });
  expect(await service.patched(ended)).toEqual(['code', 'fixed']);
  expect(dataOf(ended, 'artifact.created').map(({ name }) => name)).toEqual(['code', 'fixed']);
  const copy = join(user.root, 'copy');
  sh(copy, `git clone -q ${path} .; git apply`, await service.patchOf(ended));
  expect(readFileSync(join(copy, 'code'), 'utf8')).toBe('1\nformatted\nformatted\n');

  expect(noticesOf(ended)).toContain('GIT_SET_ASIDE');
  expect(sh(path, 'git status --short')).toContain('coverage.xml');
  expect(existsSync(join(path, 'ran'))).toBe(false);
});

test('usage is summed over the attempts, and each cap holds over all of them', async () => {
  const { complete } = await serve();
  const mend = [{ afterFailedCheck: true, run: 'true' }, DONE];
  const steps = [{ run: 'true' }, DONE, ...mend, ...mend];
  const within = (limits) => complete(task('false', steps, { maxAttempts: 3, limits }));
  const { usage, error } = await within({});
  expect(error).toMatchObject({ code: 'CHECK_FAILED', details: { attempts: 3 } });
  expect(usage.inputTokens + usage.outputTokens).toBe(6 * CALL_TOKENS);

  const halves = { maxSteps: 1, maxTokens: 2.5 * CALL_TOKENS, maxCostUsd: (usage.costUsd * 2.5) / 6 };
  for (const [limit, value] of Object.entries(halves))
    expect(await within({ [limit]: value })).toMatchObject({
      error: { code: 'LIMIT_EXCEEDED', details: { limit } },
      check: { passed: false, attempts: 1 },
    });
});

test('kill -9 in a check repeats the check alone, and in the turn after one goes on with that turn', async () => {
  const service = await serve();
  const { submit, finish, read, client } = service;
  const held = uniqueSleep();
  const count = { run: 'echo x >> count' };
  const [checking, mending] = await Promise.all([
    submit(task(`touch coverage.xml; test -e ~/seen || { touch ~/seen; ${held.command}; }`, [count, DONE])),
    submit(
      task(
        'touch coverage.xml; test -e fixed || { echo $((6 * 7))nd; false; }',
        [
          count,
          DONE,
          { afterFailedCheck: true, run: 'touch fixed' },
          { say: 'Hmm', hang: true },
          { find: '42nd' },
        ],
        { maxAttempts: 2 },
      ),
    ),
  ]);
  await expect.poll(held.count, patiently).toBe(1);
  for await (const { data } of client.streamEvents(mending.id)) if (data.text === 'Hmm') break;
  await service.crashAndRestart();

  const [checked, mended] = await Promise.all([checking, mending].map(finish));
  expect(checked).toMatchObject({ state: 'succeeded', check: { passed: true, attempts: 1 } });
  expect([dataOf(checked, 'check.started').length, held.count()]).toEqual([2, 0]);
  expect(checked.usage.outputTokens).toBe(2 * SCRIPTED_USAGE.outputTokens);
  expect(mended).toMatchObject({ finalOutput: 'present', check: { passed: true, attempts: 2 } });
  expect([await read(checked, 'count'), await read(mended, 'count')]).toEqual(['x\n', 'x\n']);
  expect([await service.patched(checked), await service.patched(mended)]).toEqual([
    ['count'],
    ['count', 'fixed'],
  ]);
});
