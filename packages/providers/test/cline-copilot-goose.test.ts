import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { restateCall } from '../src/acp/entries/cline-calls.ts';
import { copilotDialect } from '../src/acp/entries/copilot-dialect.ts';
import { gooseDialect } from '../src/acp/entries/goose-dialect.ts';
import { refuseProjectCode } from '../src/acp/entries/project-code.ts';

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
  const { readNotification } = copilotDialect();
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

test("hooks are refused as far up as the repository's root, and plain settings are not", async () => {
  const outer = mkdtempSync(join(tmpdir(), 'project-'));
  onTestFinished(() => rmSync(outer, { recursive: true }));
  for (const folder of ['hooks', 'repo/.git', 'repo/app'])
    mkdirSync(join(outer, folder), { recursive: true });
  writeFileSync(join(outer, 'repo/.git/HEAD'), '');
  const start = () => refuseProjectCode('Tool', join(outer, 'repo/app'), ['hooks', 'settings.json']);

  writeFileSync(join(outer, 'repo/settings.json'), '{"model":"m"}');
  await expect(start()).resolves.toBeUndefined();
  for (const text of ['{"disableAllHooks":false}', '{"\\u0068\\u006f\\u006fks":{}}']) {
    writeFileSync(join(outer, 'repo/settings.json'), text);
    await expect(start()).rejects.toThrow('repo/settings.json');
  }
  mkdirSync(join(outer, 'repo/app/hooks'));
  await expect(start()).rejects.toThrow('app/hooks');
});
