import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { preloadOptions } from '../src/acp/entries/preload.ts';

const HARNESS = `
let word = 'plain';
process.stdin.on('end', () => console.log(word, process.env.NODE_OPTIONS)).resume();
`;

async function runWith(patch) {
  const home = await mkdtemp(join(tmpdir(), 'preload-'));
  onTestFinished(() => rm(home, { recursive: true }));
  const host = { writeFile: (path, text) => writeFile(join(home, path), text).then(() => join(home, path)) };
  const NODE_OPTIONS = await preloadOptions(host, 'preload.mjs', [patch], '--no-warnings');
  const harness = await host.writeFile('harness.mjs', HARNESS);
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
