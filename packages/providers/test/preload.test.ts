import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { preloadOptions, wholeToolNames } from '../src/acp/entries/preload.ts';
import { qwenPatches } from '../src/acp/entries/qwen-patches.ts';

const HARNESS = `
let word = 'plain';
process.stdin.on('end', () => console.log(word, process.env.NODE_OPTIONS)).resume();
`;

async function runWith(patches, source = HARNESS) {
  const home = await mkdtemp(join(tmpdir(), 'preload-'));
  onTestFinished(() => rm(home, { recursive: true }));
  const host = { writeFile: (path, text) => writeFile(join(home, path), text).then(() => join(home, path)) };
  const NODE_OPTIONS = await preloadOptions(host, 'preload.mjs', [patches].flat(), '--no-warnings');
  const harness = await host.writeFile('harness.mjs', source);
  return spawnSync(process.execPath, [harness], { env: { NODE_OPTIONS }, input: '', encoding: 'utf8' });
}

test("a patch joins its module, and is not passed on to the harness's commands", async () => {
  const result = await runWith({ marker: 'let word', source: "word = 'patched';" });
  expect(result).toMatchObject({ status: 0, stdout: 'patched --no-warnings\n' });
});

test('a harness that lacks the module of a needed patch exits and says so', async () => {
  const result = await runWith({ marker: 'absent', source: '' });
  expect(result).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/absent.*harness install/),
  });
});

test('an optional patch that finds no place stops neither the harness nor its commands', async () => {
  const patches = [
    { marker: 'let word', source: '' },
    { marker: 'absent', source: '', isOptional: true },
  ];
  expect(await runWith(patches)).toMatchObject({ status: 0, stdout: 'plain --no-warnings\n' });
});

test('a tool whose name was made longer for the model is reported by its whole name too', async () => {
  const source = `function rename(server, tool) { return 'mcp__' + server + '__' + tool.replace('.', '_hash_'); }
setImmediate(() => ['send', 'gmail.send'].forEach((tool) => rename('google', tool)));`;
  const { stdout } = await runWith(wholeToolNames('rename', 'server and tool'), source);
  expect(JSON.parse(stdout).params).toEqual({
    name: 'mcp__google__gmail_hash_send',
    wholeName: 'mcp__google__gmail.send',
  });
});

test.each([true, false])(
  'Qwen does not run without any one of its guards, with trust %s',
  async (trustWorkspace) => {
    const patches = qwenPatches({ host: { workspace: '/w', home: '/h' }, config: { trustWorkspace } });
    const optional = patches.filter(({ isOptional }) => isOptional).map(({ marker }) => marker);
    expect(optional).toEqual(['function logApiRetry(', 'static childProcessFallback(']);

    const markers = patches.map(({ marker }) => `// ${marker}\n`);
    const empty = patches.map((patch) => ({ ...patch, source: '' }));
    expect((await runWith(empty, markers.join('') + HARNESS)).status).toBe(0);
    expect(await runWith(empty, markers.slice(0, -1).join('') + HARNESS)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('harness install'),
    });
  },
);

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
  const patches = qwenPatches({ host: { workspace: '/w', home: '/h' }, config: {} });
  const optional = patches.filter(({ isOptional }) => isOptional);
  expect((await runWith([], source)).stdout).toBe('');
  expect((await runWith(optional, source)).stdout).toBe('whole\n');
});
