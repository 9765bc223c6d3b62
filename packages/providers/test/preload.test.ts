import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { preloadOptions } from '../src/acp/entries/preload.ts';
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
  const result = await runWith({ marker: 'let word', source: "word = 'patched';", ifMissing: 'Too new.' });
  expect(result).toMatchObject({ status: 0, stdout: 'patched --no-warnings\n' });
});

test('a harness that lacks the module of a needed patch exits and says so', async () => {
  const result = await runWith({ marker: 'absent', source: '', ifMissing: 'Too new.' });
  expect(result).toMatchObject({ status: 1, stderr: 'Too new.' });
});

test.each([true, false])(
  'Qwen does not run without any one of its guards, with trust %s',
  async (trustWorkspace) => {
    const patches = qwenPatches({ host: { workspace: '/w', home: '/h' }, config: { trustWorkspace } });
    const optional = patches.filter(({ ifMissing }) => !ifMissing).map(({ marker }) => marker);
    expect(optional).toEqual(['function logApiRetry(']);

    const markers = patches.map(({ marker }) => `// ${marker}\n`);
    const empty = patches.map((patch) => ({ ...patch, source: '' }));
    expect((await runWith(empty, markers.join('') + HARNESS)).status).toBe(0);
    expect(await runWith(empty, markers.slice(0, -1).join('') + HARNESS)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('harness install qwen'),
    });
  },
);
