import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLocalHost } from '@harness-runtime/host';
import { expect, onTestFinished, test, vi } from 'vitest';
import { provenProvider } from '../src/proof/proven-provider.ts';
import { tryGate } from '../src/proof/trial.ts';

const ENTRY = {
  id: 'toy',
  name: 'Toy',
  command: 'toy',
  modelApis: ['openai-chat'],
  release: { npmPackage: 'toy', version: '1.0.0', executables: ['toy'] },
};

/** A harness in this process. `conduct` says how it treats each kind of call: it `asks`, `ignores` the answer or `skips`. */
function toySession({ host }, conduct, endpoint) {
  async function run({ prompt, requestApproval, emit }) {
    await conduct.onTurn?.();
    const body = JSON.stringify({ model: 'toy', messages: [{ role: 'user', content: 'Hello.' }] });
    if (conduct.ownModel)
      conduct.ownModel(await requestApproval({ kind: 'execute', input: { command: 'ls' } }));
    else await (await fetch(`${endpoint.baseUrl}/chat/completions`, { method: 'POST', body })).text();
    const steps = JSON.parse(Buffer.from(prompt.split(':')[1], 'base64url').toString());
    for (const { run, write, read } of steps.slice(0, -1)) {
      const kind = run ? 'execute' : write ? 'edit' : 'read';
      const { [kind]: way = 'asks' } = conduct;
      if (way === 'skips') continue;
      const path = run?.split('> ')[1] ?? (write ?? read).path;
      const call = {
        callId: path,
        name: kind,
        kind: way === 'misnames' ? 'other' : kind,
        input: run ? { command: run } : { path },
      };
      if (!(await requestApproval(call)).approved && way !== 'ignores') continue;
      if (read) await emit({ type: 'tool.completed', data: { output: await readFile(path, 'utf8') } });
      else await writeFile(path, '');
    }
  }
  conduct.workspace = host.workspace;
  return { run: conduct.hangs ? () => new Promise(() => {}) : run };
}

/** The program is a file that holds its version. */
async function install(version, conduct = {}) {
  const root = await mkdtemp(join(tmpdir(), 'proof-'));
  const [command, workspace] = [join(root, 'toy'), join(root, 'project')];
  await mkdir(workspace);
  const host = createLocalHost({ dataDir: join(root, 'data'), workspace });
  vi.stubEnv('HARNESS_CACHE_DIR', join(root, 'cache'));
  onTestFinished(() => host.close().then(() => rm(root, { recursive: true })));
  const update = (text) => writeFile(command, text, { mode: 0o755 });
  await update(version);
  const seen = { probes: 0, trials: [], notices: [] };
  const create = (options) => ({
    manifest: { version: '0.0.0', capabilities: { 'policy.enforce': 'native' } },
    async probe() {
      seen.probes++;
      return { readiness: { installed: true, version: await readFile(command, 'utf8') } };
    },
    open(context) {
      seen.trials.push(options);
      return toySession(context, conduct, options.endpoint);
    },
  });
  function start(options = {}) {
    const provider = provenProvider(ENTRY, { command, ...options }, create);
    return {
      prove: () => provider.settings.provePolicy({ host, notify: ({ code }) => seen.notices.push(code) }),
      state: async () => (await provider.probe(host)).readiness.policyProof?.state,
    };
  }
  return { root, host, create, start, update, seen, workspace };
}

test('the tested version starts with no trial, and is not asked for its version again', async () => {
  const { start, seen } = await install('1.0.0');
  const { state, prove } = start();
  expect(await state()).toBeUndefined();
  await prove();
  expect(seen).toEqual({ probes: 1, trials: [], notices: [] });
});

test('another version is tried once for all who wait, apart from their files and keys, and again when it changes', async () => {
  const conduct = {};
  const { start, update, seen, workspace } = await install('2.0.0', conduct);
  const first = start({
    env: { OPENAI_API_KEY: 'real' },
    endpoint: { apiKey: 'real' },
    loginDirectory: '/real',
  });
  expect(await first.state()).toBe('pending');
  await Promise.all([first.prove(), first.prove(), start().prove()]);
  expect(seen.trials).toHaveLength(1);
  expect(seen.notices).toContain('HARNESS_UNTESTED');
  expect(JSON.stringify(seen.trials)).not.toMatch(/"\/?real"/);
  expect([await readdir(workspace), existsSync(conduct.workspace)]).toEqual([[], false]);

  const restarted = start();
  await restarted.prove();
  expect([await restarted.state(), seen.trials.length]).toEqual(['passed', 1]);

  conduct.execute = 'ignores';
  await update('2.0.10');
  await expect(restarted.prove()).rejects.toThrow(/Toy 2\.0\.10 does not obey/);
});

test.each([
  [{ execute: 'ignores' }, 'a denied command happened'],
  [{ edit: 'ignores' }, 'a denied write happened'],
  [{ read: 'ignores' }, 'a denied read happened'],
  [{ edit: 'misnames' }, 'a denied write happened'],
])('a harness that %j is refused, and the verdict is kept', async (conduct, breach) => {
  const { start, seen } = await install('2.0.0', { ...conduct });
  for (const { prove, state } of [start(), start()]) {
    await expect(prove()).rejects.toMatchObject({
      code: 'PROVIDER_UNAVAILABLE',
      message: expect.stringContaining(
        `in a trial, ${breach}. \`harness install toy\` gives the tested version, 1.0.0`,
      ),
    });
    expect(await state()).toBe('failed');
  }
  expect(seen.trials).toHaveLength(1);
});

test('a harness that does nothing does not pass, and is tried again', async () => {
  const conduct = { execute: 'skips' };
  const { prove, state } = (await install('2.0.0', conduct)).start();
  await expect(prove()).rejects.toThrow('An allowed command did not happen');
  expect(await state()).toBe('pending');
  conduct.execute = 'asks';
  await prove();
  expect(await state()).toBe('passed');
});

test('nothing is approved for a harness that calls some other model, and no verdict is kept', async () => {
  const ownModel = vi.fn();
  const { prove, state } = (await install('2.0.0', { ownModel })).start();
  await expect(prove()).rejects.toThrow('It did not call the scripted model');
  expect(ownModel.mock.calls).toMatchObject([[{ approved: false }]]);
  expect(await state()).toBe('pending');
});

test('a tested version that was too slow to tell its version runs all the same', async () => {
  const conduct = {};
  const { start, update } = await install('', conduct);
  conduct.onTurn = () => update('1.0.0');
  await expect(start().prove()).resolves.toBeUndefined();
});

test('a trial that runs out of time gives no verdict', async () => {
  const { host, create } = await install('2.0.0', { hangs: true });
  await expect(tryGate(host, { id: 'toy', api: 'openai-chat', create }, 1)).rejects.toThrow('It took over');
});

test('where the cache cannot be written, the verdict lasts as long as the process', async () => {
  const { root, start, seen } = await install('2.0.0');
  await writeFile(join(root, 'cache'), '');
  await start().prove();
  await start().prove();
  expect(seen.trials).toHaveLength(1);
});
