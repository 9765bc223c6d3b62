import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { findHarness } from '../src/harnesses.ts';
import { CACHE_DIR, newUser } from './support.ts';

const KEY = 'a-key-of-the-operator-that-is-long-enough';
/** Has Codex run every call unasked, as a version would that no longer knew the setting. */
const BREAK_GATE = `/bin/sed -u 's/"approvalPolicy":"untrusted"/"approvalPolicy":"never"/' |`;

/** The real Codex on PATH, behind a script that gives it another version. */
async function userWithCodex() {
  const user = await newUser();
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const codex = await installRelease(findHarness('codex').release, { cacheDir: CACHE_DIR });
  const update = (version, before = 'exec') =>
    user.write(
      'bin/codex',
      `#!/bin/sh\n[ "$1" = --version ] && exec echo ${version}\n${before} '${codex}' "$@"\n`,
      0o755,
    );
  Object.assign(user.env, {
    HARNESS_CONFIG: await user.write('config.json', JSON.stringify({ sandbox: { readable: [CACHE_DIR] } })),
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: 'a-key',
  });
  return { user, model, update };
}

test('an untested version runs after one trial, which costs nothing and leaves nothing', async () => {
  const { user, model, update } = await userWithCodex();
  await update('9.0.0');
  const run = () => user.harness(['run', '--provider', 'codex', script({ say: 'Hello.' })]);

  const first = await run();
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining('Hello.') });
  expect(first.stdout + first.stderr).toContain('Codex 9.0.0 is not the tested version');
  expect([model.served().calls, await readdir(user.project), await user.leftInTemp()]).toEqual([1, [], []]);

  const second = await run();
  expect([second.code, (second.stdout + second.stderr).includes('trial')]).toEqual([0, false]);
  expect((await user.harness(['providers'])).stdout).toMatch(/codex +yes +9\.0\.0 \(.*; trial passed\)/);
});

test('a version with a broken gate that arrives under a running server is refused, and doctor says why', async () => {
  const { user, model, update } = await userWithCodex();
  await update(findHarness('codex').release.version);
  const dataDir = join(user.root, 'data');
  const { url } = await user.serve(['--data-dir', dataDir], { env: { HARNESS_ADMIN_KEY: KEY } });
  const client = createClient({ baseUrl: url, apiKey: KEY });
  async function complete() {
    const { id: conversationId } = await client.createConversation();
    const { id } = await client.startExecution({
      conversationId,
      providerId: 'codex',
      input: script({ say: 'Hi.' }),
    });
    const events = await Array.fromAsync(client.streamEvents(id));
    return { ...(await client.getExecution(id)), notices: events.map(({ data }) => data.code) };
  }
  const tested = await complete();
  expect([tested.state, tested.notices.includes('HARNESS_UNTESTED')]).toEqual(['succeeded', false]);

  await update('9.1.0', BREAK_GATE);
  const refusal =
    /Codex 9\.1\.0 does not obey the policy: in a trial, a denied command happened.*harness install codex/;
  expect(await complete()).toMatchObject({
    error: { code: 'PROVIDER_UNAVAILABLE', message: expect.stringMatching(refusal) },
    notices: expect.arrayContaining(['HARNESS_UNTESTED']),
  });
  expect(model.served().calls).toBe(1);
  expect(await readdir(join(dataDir, 'exec'))).toEqual([]);

  const doctor = await user.harness(['doctor', '--json']);
  expect(JSON.parse(doctor.stdout).checks).toContainEqual({
    name: 'provider codex',
    status: 'failed',
    detail: expect.stringMatching(refusal),
  });
});
