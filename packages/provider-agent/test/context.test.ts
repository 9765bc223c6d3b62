import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { expect, test } from 'vitest';
import { call, setUp } from './support.ts';

const codesOf = ({ all }) => all('notice').map(({ code }) => code);

function expectEveryCallAnswered({ messages }) {
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(calls);
  expect(messages.map(({ role }) => role).join()).toMatch(/^system,user(?!.*user,user)(?!,user)/);
}

test('AGENTS.md, instructions and skills go in and are reported, but a link to a secret does not', async () => {
  const { run, lastRequest, workspace } = await setUp({
    files: { 'AGENTS.md': 'Use tabs.', '.env': 'hunter2' },
  });
  const content = '---\nname: tidy\ndescription: >\n  Tidies\n  up.\n---\nBody.';
  const config = {
    instructions: 'Be brief.',
    skills: [{ name: 'tidy', files: [{ path: 'SKILL.md', content }] }],
  };
  const { all } = await run('Hello.', { config });
  expect(lastRequest().messages[0].content).toMatch(/Use tabs\..*tidy: Tidies up\..*Be brief\./s);
  const payload = {
    model: 'scripted-model',
    files: [{ path: 'AGENTS.md', length: 9, cut: false }],
    instructions: true,
    skills: ['tidy'],
    tools: lastRequest().tools.map((tool) => tool.function.name),
    messages: { sent: 1, dropped: 0 },
  };
  expect(all('provider.event')).toMatchObject([{ name: 'agent.context', payload }]);

  await rm(join(workspace, 'AGENTS.md'));
  await symlink('.env', join(workspace, 'AGENTS.md'));
  expect(codesOf(await run('Hello.'))).toEqual(['CONTEXT_SKIPPED']);
  expect(JSON.stringify(lastRequest())).not.toContain('hunter2');
});

test('history is trimmed to the window, oldest first, with no call apart from its result', async () => {
  const { run, requests, lastRequest } = await setUp({
    contextWindow: 8192,
    files: { 'a.txt': 'some words\n'.repeat(2000) },
  });
  const reads = (count) => ({ parallel: Array(count).fill({ read: { path: 'a.txt' } }) });
  const first = await run(`The oldest prompt. ${script(reads(1))}`);
  expect(codesOf(first)).toEqual([]);
  await run([reads(1)]);
  const last = await run(`The newest prompt. ${script(reads(6), { say: 'Done.' })}`);

  expect([last.finalOutput, codesOf(last)]).toEqual(['Done.', ['CONTEXT_COMPACTED']]);
  expect(last.all('provider.event').at(-1).payload.messages.dropped).toBe(8);
  expect(JSON.stringify(lastRequest())).toMatch(/^(?!.*oldest prompt).*newest prompt/);
  for (const { body } of requests) {
    expectEveryCallAnswered(body);
    expect(JSON.stringify(body).length).toBeLessThan(8192 * 3);
  }
});

test('a prompt that cannot fit fails before any call, and loses no history', async () => {
  const { run, requests } = await setUp({ contextWindow: 8192 });
  await run('Remember walnut.');
  const { error } = await run('long '.repeat(10_000));
  expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', details: { limit: 'contextWindow' } });
  expect(requests).toHaveLength(1);
  expect((await run([{ recall: 'walnut' }])).finalOutput).toBe('remembered');
});

test('a new session knows what a cancelled step had done, and a lost history is restated', async () => {
  const { run, lastRequest, root } = await setUp({ limits: { maxIdleSessions: 0 } });
  const cancelled = await run([{ parallel: [{ run: 'echo wal""nut' }, { run: 'true' }] }], {
    respond: ({ payload }) => payload.input.command !== 'true' && { approved: true },
  });
  expect(cancelled.state).toBe('cancelled');
  const resumed = await run([{ recall: 'walnut' }]);
  expect([resumed.finalOutput, codesOf(resumed)]).toEqual(['remembered', []]);
  expectEveryCallAnswered(lastRequest());

  await rm(join(root, 'data/conversations'), { recursive: true });
  const restated = await run([{ recall: 'walnut' }, call('list')]);
  expect(codesOf(restated)).toEqual(['CONTEXT_RESTATED']);
  expect(restated.all('output.text.done')[0].text).toBe('remembered');
});
