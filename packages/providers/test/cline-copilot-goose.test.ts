import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createLocalHost } from '@harness-runtime/host';
import { expect, onTestFinished, test } from 'vitest';
import { restateCall } from '../src/acp/entries/cline-calls.ts';
import { copilotDialect } from '../src/acp/entries/copilot-dialect.ts';
import { importApprover } from '../src/acp/entries/copilot-imports.ts';
import { refuseUnsafeProject } from '../src/acp/entries/copilot-project.ts';
import { withShortDescriptions } from '../src/acp/entries/copilot-skills.ts';
import { gooseDialect } from '../src/acp/entries/goose-dialect.ts';
import { findPlugins, refuseNewPlugins } from '../src/acp/entries/goose-plugins.ts';
import { ToolCalls } from '../src/acp/tool-calls.ts';

const chunk = (text, messageId) => ({
  update: { sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } },
});

test.each([
  ['run_commands', { commands: ['ls', 'rm a'] }, { command: 'ls\nrm a', cwd: null }],
  ['run_commands', [{ command: 'rm', args: ['a b'] }], { command: "rm 'a b'" }],
  ['run_commands', { commands: ['ls'], cmd: 'rm a' }, { command: 'ls\nrm a', cwd: null }],
  ['read_files', { files: [{ path: 'a', start_line: '1' }], file_paths: '.env' }, { paths: ['a', '.env'] }],
  ['apply_patch', '*** Update File: a\r\n*** Move to: .env\r\n-x\n+y', { paths: ['a', '.env'] }],
])('Cline: %s with %j is judged on all that it names', (title, rawInput, judged) => {
  expect(restateCall({ toolCallId: '1', title, rawInput }).rawInput).toEqual(judged);
});

test('Copilot: a line is dropped only when it repeats an event', () => {
  const { readNotification } = copilotDialect(undefined, []);
  const event = { type: 'session.error', data: { message: 'No', statusCode: 401 } };
  expect(readNotification('session/update', chunk('Error: No'))).toBeUndefined();
  expect(readNotification('github.com/copilot/sessionEvent', event).failure.code).toBe('MODEL_AUTH');
  expect(readNotification('session/update', chunk('Error: No'))).toEqual({ events: [] });
  expect(readNotification('session/update', chunk('Error: No'))).toBeUndefined();
});

test("Goose: its own error message fails the turn, and the model's same words do not", () => {
  const { readNotification } = gooseDialect({});
  const text = 'Ran into this error: Rate limit exceeded: slow down.\n\nPlease retry if you think so.';
  expect(readNotification('session/update', chunk(text, 'msg_1')).failure.code).toBe('MODEL_RATE_LIMITED');
  expect(readNotification('session/update', chunk(text, 'chatcmpl_1'))).toBeUndefined();
});

test("Copilot: hooks and links are refused as far up as the repository's root, and plain settings are not", async () => {
  const outer = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  onTestFinished(() => rmSync(outer, { recursive: true }));
  for (const folder of ['.github/hooks', 'repo/.git', 'repo/.claude', 'repo/app'])
    mkdirSync(join(outer, folder), { recursive: true });
  for (const file of ['repo/.git/HEAD', 'repo/AGENTS.md', 'private.md']) writeFileSync(join(outer, file), '');
  const start = (isTrusted = false) => refuseUnsafeProject(join(outer, 'repo/app'), isTrusted);

  writeFileSync(join(outer, 'repo/.claude/settings.json'), '{"model":"m"}');
  symlinkSync('../AGENTS.md', join(outer, 'repo/app/CLAUDE.md'));
  await expect(start()).resolves.toBeUndefined();
  symlinkSync('../private.md', join(outer, 'repo/GEMINI.md'));
  await expect(start()).rejects.toThrow(/repo\/GEMINI.md out of the repository.*trustWorkspace/);
  for (const text of ['{"disableAllHooks":false}', '{"\\u0068\\u006f\\u006fks":{}}']) {
    writeFileSync(join(outer, 'repo/.claude/settings.json'), text);
    await expect(start()).rejects.toThrow(/repo\/.claude\/settings.json.*trustWorkspace/);
  }
  writeFileSync(join(outer, 'repo/.claude/settings.json'), '{}');
  mkdirSync(join(outer, 'repo/app/.github/hooks'), { recursive: true });
  await expect(start()).rejects.toThrow('app/.github/hooks');

  writeFileSync(join(outer, 'repo/.claude/settings.json'), '{"hooks": {}, "disableAllHooks": false}');
  await expect(start(true)).resolves.toBeUndefined();
  writeFileSync(join(outer, 'repo/.claude/settings.json'), '{"disableAllHooks": true}');
  await expect(start(true)).rejects.toThrow('turn off the hook that asks the policy');
});

test.for([
  ['write', { content: 'new\n' }, '--- a/notes\n+++ b/notes\n@@ -1,5 +1,1 @@\n-1\n-2\n-3\n-4\n-old\n+new\n'],
  [
    'edit',
    { before: 'old', after: '$&' },
    '--- a/notes\n+++ b/notes\n@@ -2,4 +2,4 @@\n 2\n 3\n 4\n-old\n+$&\n',
  ],
])('Goose: the diff of a call of %s is that of the whole file', async ([name, given, diff]) => {
  const events = [];
  const text = '1\n2\n3\n4\nold\n';
  const calls = new ToolCalls({
    turn: {
      emit: async ({ data }) => void events.push(data),
      requestApproval: async () => ({ approved: true }),
    },
    host: {
      workspace: '/work',
      locate: async (path) => path,
      readFile: async () => ({ text, size: text.length }),
    },
    dialect: gooseDialect({}),
  });
  await calls.approve({ toolCallId: '1', name, rawInput: { path: 'notes', ...given } });
  await calls.update({ toolCallId: '1', status: 'completed' });
  expect(events.at(-1).diff).toBe(diff);
});

/** A text that begins with `->` makes a link. */
async function project() {
  const dataDir = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  const machine = createLocalHost({ dataDir });
  onTestFinished(() => machine.close().then(() => rmSync(dataDir, { recursive: true })));
  const host = await machine.enter({ conversationId: 'one', providerId: 'any' });
  function plant(files) {
    for (const [name, text] of Object.entries(files)) {
      const path = join(host.workspace, name);
      mkdirSync(dirname(path), { recursive: true });
      if (text.startsWith('->')) symlinkSync(text.slice(2), path);
      else writeFileSync(path, text);
    }
  }
  return { host, plant };
}

test('Copilot: each file that instructions lead to is a read for the policy, once', async () => {
  const { host, plant } = await project();
  plant({
    'AGENTS.md': 'See @docs/more.md, @missing.txt and me@unnamed.txt',
    'docs/more.md': '(@../package.json).',
    'CLAUDE.md': '->linked.env',
    '.github/instructions/deep/a.instructions.md': '->/proc/self/cwd/ruled.env',
    ...Object.fromEntries(
      ['package.json', 'linked.env', 'ruled.env', 'unnamed.txt', '.env'].map((name) => [name, '']),
    ),
  });
  const asked = [];
  const turn = {
    emit: async () => {},
    async requestApproval({ kind, input }) {
      asked.push(`${kind} ${input.path}`);
      return { approved: input.path !== '.env' };
    },
  };
  const approve = importApprover(host);
  await approve(turn);
  plant({ 'GEMINI.md': '@.env' });
  await expect(approve(turn)).rejects.toThrow('quote .env, whose read was denied');
  expect(asked.sort()).toEqual(['read .env', 'read linked.env', 'read package.json', 'read ruled.env']);
});

test('Goose: a plugin is found by the path that Goose sees, and one that came during the start is refused', async () => {
  const { host, plant } = await project();
  plant({ '.agents/plugins': '->/proc/self/cwd/hidden', 'hidden/first/plugin.json': '{}' });
  const disabled = await findPlugins(host);
  expect(disabled).toEqual([join(host.workspace, '.agents/plugins/first')]);
  const undisturbed = refuseNewPlugins(host, disabled);
  await undisturbed();
  plant({ 'hidden/second/plugin.json': '{}' });
  await undisturbed();
  await expect(refuseNewPlugins(host, disabled)()).rejects.toThrow('.agents/plugins/second appeared');
});

test.each([
  [{ '.agents/plugins/a\x7f/plugin.json': '{}' }, 'unprintable character'],
  [{ '.agents': '->/tmp' }, "leads out of the project's files"],
])('Goose: %j cannot be turned off, and is refused', async (files, cause) => {
  const { host, plant } = await project();
  plant(files);
  await expect(findPlugins(host)).rejects.toThrow(cause);
});

test('Copilot: a description that it would drop is cut, with a mark', () => {
  const files = [{ path: 'SKILL.md', content: `---\ndescription: ${'d'.repeat(1025)}\n---\n` }];
  expect(withShortDescriptions([{ name: 'long', files }])[0].files[0].content).toMatch(/\sd{1023}…\n/);
});
