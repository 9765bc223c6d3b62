import { spawnSync } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { patchesFor } from '../src/injected/qwen/patches.mjs';
import { denialOf } from '../src/injected/shared/acp.mjs';
import { writePreload } from '../src/shared/preload.ts';

const HARNESS = `
let word = 'plain';
process.stdin.on('end', () => console.log(word, process.env.NODE_OPTIONS)).resume();
`;

/** Runs `source` with these patches, which are the text of an array, in place of Qwen's. */
async function runWith(patches, source = HARNESS, settings = {}) {
  const home = await mkdtemp(join(tmpdir(), 'preload-'));
  onTestFinished(() => rm(home, { recursive: true }));
  async function writeFolder(folder, files) {
    for (const { path, content } of files) {
      await mkdir(dirname(join(home, folder, path)), { recursive: true });
      await writeFile(join(home, folder, path), content);
    }
    return join(home, folder);
  }
  const preload = { harness: 'qwen', target: 'a "b"', settings, nodeOptions: '--no-warnings' };
  const NODE_OPTIONS = await writePreload({ writeFolder }, preload);
  const content = `
import { wholeToolNames } from '../shared/tool-names.mjs';
import { WHOLE_OUTPUT } from './whole-output.mjs';
export const patchesFor = (settings) => ${patches};`;
  await writeFolder(preload.target, [{ path: 'qwen/patches.mjs', content }]);
  await writeFile(join(home, 'harness.mjs'), source);
  const options = { cwd: home, env: { NODE_OPTIONS }, input: '', encoding: 'utf8' };
  return spawnSync(process.execPath, ['harness.mjs'], options);
}

test("a patch assigns its module's names from the settings, and is not passed on to the harness's commands", async () => {
  const added = "'`${*/\u2028";
  const patches = "[{ marker: 'let word', apply(scope) { scope.word += settings.added; } }]";
  const result = await runWith(patches, HARNESS, { added });
  expect(result).toMatchObject({ status: 0, stdout: `plain${added} --no-warnings\n` });
});

test('a harness that lacks the module of a needed patch exits and says so', async () => {
  expect(await runWith("[{ marker: 'let word', apply() {} }, { marker: 'absent' }]")).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/absent.*harness install/),
  });
});

test('a harness whose module lacks a name that a patch assigns does not run', async () => {
  expect(await runWith("[{ marker: 'let word', apply(scope) { scope.renamed = 1; } }]")).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('renamed is not defined'),
  });
});

test('an optional patch that finds no place stops neither the harness nor its commands', async () => {
  const patches = "[{ marker: 'let word', apply() {} }, { marker: 'absent', isOptional: true }]";
  expect(await runWith(patches)).toMatchObject({ status: 0, stdout: 'plain --no-warnings\n' });
});

test('a tool whose name was made longer for the model is reported by its whole name too', async () => {
  const source = `function rename(server, tool) { return 'mcp__' + server + '__' + tool.replace('.', '_hash_'); }
setImmediate(() => ['send', 'gmail.send'].forEach((tool) => rename('google', tool)));`;
  const { stdout } = await runWith("[wholeToolNames('rename', 'server and tool')]", source);
  expect(JSON.parse(stdout).params).toEqual({
    name: 'mcp__google__gmail_hash_send',
    wholeName: 'mcp__google__gmail.send',
  });
});

test.each([true, false])("none of Qwen's guards is optional, with trust %s", (isTrusted) => {
  const optional = patchesFor({ isTrusted }).filter(({ isOptional }) => isOptional);
  expect(optional.map(({ marker }) => marker)).toEqual([
    'function logApiRetry(',
    'static childProcessFallback(',
  ]);
});

test("Qwen hears of a command's exit only after its output", async () => {
  const source = `
import { spawn } from 'node:child_process';
class ShellExecutionService {
  static childProcessFallback() {
    let output = '';
    const child = spawn('/bin/echo', ['whole']);
    // As on a busy machine, nothing is read before the command has exited.
    child.stdout.on('data', (data) => (output += data)).pause();
    child.on('exit', () => process.stdout.write(output));
  }
}
setImmediate(() => ShellExecutionService.childProcessFallback());`;
  expect((await runWith('[]', source)).stdout).toBe('');
  expect((await runWith('[WHOLE_OUTPUT]', source)).stdout).toBe('whole\n');
});

test('only an approval lets a call through a gate', () => {
  expect(denialOf({ outcome: { optionId: 'allow_once' } })).toBeUndefined();
  expect(denialOf({ outcome: { optionId: 'reject_once' }, _meta: { reason: 'No.' } })).toBe('No.');
  for (const answer of [
    undefined,
    null,
    {},
    { outcome: { outcome: 'cancelled' } },
    { _meta: { reason: '' } },
  ])
    expect(denialOf(answer)).toBe('The call was not approved.');
});
