import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HARNESSES } from '../src/harnesses.ts';
import { CACHE_DIR, newUser } from './support.ts';

const printsVersion = (version) => `#!/bin/sh\necho ${version}\n`;
const tested = HARNESSES.find(({ id }) => id === 'codex').release.version;

test('providers says what is missing and how to get it', async () => {
  const user = await newUser();
  await user.write('bin/codex', printsVersion('0.0.1'), 0o755);
  const { code, stdout } = await user.harness(['providers'], { env: { OPENAI_API_KEY: 'secret-value' } });
  expect(code).toBe(0);
  expect(stdout).toMatch(/claude-code +no +- +no\n/);
  expect(stdout).toMatch(/codex +yes +0\.0\.1 \(not the tested [\d.]+; trial before first use\) +yes\n/);
  expect(stdout).toContain('harness install claude-code');
  expect(stdout).not.toContain('secret-value');
  expect(await user.leftInTemp()).toEqual([]);
});

test('the command comes from the config, else the cache, else PATH', async () => {
  const user = await newUser();
  const version = async (...args) => {
    const { providers } = JSON.parse((await user.harness(['providers', '--json', ...args])).stdout);
    return providers.find(({ id }) => id === 'codex').readiness.version;
  };
  await user.write('bin/codex', printsVersion('0.0.1'), 0o755);
  expect(await version()).toBe('0.0.1');
  await user.withHarnesses();
  expect(await version()).toBe(tested);
  await user.write('etc/own-codex', printsVersion('0.0.2'), 0o755);
  const config = await user.write('etc/c.yaml', 'providers: { codex: { command: ./own-codex } }');
  expect(await version('--config', config)).toBe('0.0.2');
});

test('install explains a missing npm, and needs none for what the cache holds', async () => {
  const user = await newUser();
  expect(await user.harness(['install', 'codex'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('npm could not be run'),
  });
  await user.withHarnesses();
  expect(await user.harness(['install', 'codex'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`codex ${tested} is installed: ${CACHE_DIR}`),
  });
});

test("the demo runs both harnesses, ignoring PATH and the user's config and keys", async () => {
  const user = await newUser();
  const { model, anthropic, openai } = await user.withHarnesses();
  await user.write('home/.config/harness-runtime/config.yaml', 'not: [valid');
  for (const program of ['claude', 'codex']) await user.write(`bin/${program}`, '#!/bin/sh\nexit 1\n', 0o755);
  const { code, stdout, stderr } = await user.harness(['demo'], { env: { ...anthropic, ...openai } });
  expect(stdout).toContain('The model is scripted');
  expect(stdout.match(/Checked on disk/g)).toHaveLength(2);
  expect(stderr.match(/Approval needed/g)).toHaveLength(2);
  expect(code).toBe(0);
  expect([model.requests, await readdir(user.project), await user.leftInTemp()]).toEqual([[], [], []]);
});

test('the demo fails when the file was not really made', async () => {
  const user = await newUser();
  await user.withHarnesses();
  await user.write('broken/tee', '#!/bin/sh\ncat\n', 0o755);
  // With no sandbox, which would hide the broken tool.
  await rm(join(user.env.PATH, 'bwrap'), { force: true });
  const { code, stderr } = await user.harness(['demo'], {
    env: { PATH: `${user.root}/broken:${user.env.PATH}` },
  });
  expect(stderr).toContain('greeting.txt does not exist');
  expect(code).toBe(1);
});
