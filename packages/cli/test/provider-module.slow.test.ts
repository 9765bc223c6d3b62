import { chmod, mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../src/config/settings.ts';
import { newUser } from './support.ts';

const EXAMPLE = join(import.meta.dirname, '../../../examples/provider-package');
const MANIFEST = {
  id: 'own',
  name: 'Own',
  version: '1',
  protocolVersion: PROTOCOL_VERSION,
  topologies: ['embedded'],
  capabilities: {},
};
const providerWith = (changes = {}) =>
  `{ manifest: ${JSON.stringify({ ...MANIFEST, ...changes })}, open() {} }`;
const GOOD = `export default ${providerWith()};`;
const configOf = (module, more = '') =>
  `providers:\n  mine:\n    type: module\n    module: ${JSON.stringify(module)}\n${more}`;
const load = async (user, text, at = 'etc/c.yaml') => loadSettings(await user.write(at, text), user.home);

test('the example package passes the provider suite', async () => {
  const user = await newUser();
  const args = ['conformance', '--json', '--provider', EXAMPLE, '--driver', join(EXAMPLE, 'driver.js')];
  const { results } = JSON.parse((await user.harness(args)).stdout);
  const withStatus = (wanted) => results.filter(({ status }) => status === wanted);
  expect(withStatus('failed')).toEqual([]);
  expect(withStatus('passed').flatMap(({ rules }) => rules)).toEqual(
    expect.arrayContaining(['PRV-8', 'PRV-11', 'PRV-15', 'PRV-20', 'PRV-36']),
  );
});

test('the example package is served by name, with its options, model and endpoint', async () => {
  const user = await newUser();
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  await mkdir(join(user.root, 'etc/node_modules'), { recursive: true });
  await symlink(EXAMPLE, join(user.root, 'etc/node_modules/tiny-provider'));
  const more = `    options: { shell: bash }\n    model: small\n    endpoint: main
endpoints:\n  main: { api: openai-chat, baseUrl: "${model.url}/v1", apiKeyEnv: MODEL_KEY }`;
  const config = await user.write('etc/c.yaml', configOf('tiny-provider', more));
  const { url } = await user.serve(['--config', config], {
    env: { HARNESS_ADMIN_KEY: 'admin', MODEL_KEY: 'real' },
  });
  const client = createClient({ baseUrl: url, apiKey: 'admin' });
  const run = (options) =>
    client.run({
      providerId: 'mine',
      input: script({ run: 'printf $0' }, { say: '{{result}}' }),
      config: { policy: { default: 'allow' }, options },
    });

  expect(await run({ temperature: 1 })).toMatchObject({ finalOutput: 'bash', usage: { inputTokens: 200 } });
  expect(model.requests[0]).toMatchObject({ model: 'small', apiKey: 'real', body: { temperature: 1 } });
  await expect(run({ temperature: 9 })).rejects.toThrow('config.options.temperature');
});

test.each([
  [
    './p.mjs',
    'throw new Error("boom.")',
    '',
    /line 4: providers.mine.module threw while .* loading: boom\.$/,
  ],
  ['./p.mjs', 'export const provider = {};', '', /line 4: .* needs a default export.* exports provider/],
  ['./p.mjs', 'export default 5;', '', /line 4: .* gives no valid provider/],
  ['./p.mjs', 'export default () => { throw "no" };', '', /line 4: .* threw while making its provider: no/],
  ['./p.mjs', `export default ${providerWith({ topologies: [] })};`, '', /provider.manifest.topologies/],
  ['./p.mjs', `export default ${providerWith({ protocolVersion: '2099-01-01' })};`, '', /version 2099-01-01/],
  ['./p.mjs', GOOD, '    options: { a: 1 }', /line 5: providers.mine.options cannot be passed/],
  ['./p.mjs', GOOD, '    model: m', /line 5: providers.mine.model cannot be passed/],
  ['./p.mjs', GOOD, '    endpoint: e', /line 5: providers.mine.endpoint cannot be passed/],
  ['./p.mjs', GOOD, '    env: { A: b }', /line 5: providers.mine.env is not for the type module/],
  ['./absent.mjs', GOOD, '', /line 4: .*absent.mjs, which does not exist/],
  ['p.mjs', GOOD, '', /line 4: .* not installed .* or begin a path with \.\//],
  ['tiny@1.0.0', GOOD, '', /line 4: .* name with no version/],
  ['.', GOOD, '', /line 4: .* has no entry point/],
  [EXAMPLE, '', '    options:\n      shell: 5', /line 6: providers.mine.options.shell is refused/],
])('a wrong module is refused with its line: %#', async (module, source, more, message) => {
  const user = await newUser();
  await user.write('etc/p.mjs', source);
  await expect(load(user, configOf(module, more))).rejects.toThrow(message);
});

test.each([
  ['@acme/p', { exports: { '.': { import: './lib/p.mjs' } } }, 'lib/p.mjs', GOOD],
  ['@acme/p/sub', { exports: { './sub': './p.mjs' } }, 'p.mjs', GOOD],
  [
    '@acme/p',
    { main: 'lib/p' },
    'lib/p.js',
    `exports.__esModule = true; exports.default = ${providerWith()};`,
  ],
])(
  'a package is found by its manifest, and the sandbox shows it: %#',
  async (name, manifest, file, source) => {
    const user = await newUser();
    await user.write('node_modules/@acme/p/package.json', JSON.stringify(manifest));
    await user.write(`node_modules/@acme/p/${file}`, source);
    const { providers, sandbox } = await load(user, configOf(name));
    expect(providers.at(-2).provider.manifest).toEqual({ ...MANIFEST, id: 'mine' });
    expect(sandbox.readable).toEqual([join(user.root, 'node_modules/@acme/p')]);
  },
);

test('no module is run from where an agent or another user can write', async () => {
  const user = await newUser();
  const trap = 'throw new Error("It ran.")';
  const roots = `workspaces: { roots: ["${user.project}/{tenant}"] }`;
  const inRoot = await user.write('project/acme/p.mjs', trap);
  const outside = await user.write('p.mjs', trap);
  await symlink(inRoot, join(user.root, 'link.mjs'));
  const refusal = 'under workspaces.roots';
  await expect(load(user, configOf(inRoot, roots))).rejects.toThrow(refusal);
  await expect(load(user, configOf('../link.mjs', roots))).rejects.toThrow(refusal);
  await expect(load(user, configOf(outside, roots), 'project/c.yaml')).rejects.toThrow(refusal);
  await user.write('package.json', '{ "main": "p.mjs" }');
  await expect(load(user, configOf('..', roots))).rejects.toThrow('Give the package a directory of its own');

  await user.write('shared/node_modules/p/index.js', trap);
  await chmod(join(user.root, 'shared'), 0o1777);
  await expect(load(user, configOf('p'), 'shared/me/c.yaml')).rejects.toThrow('every user can write');
});

test('`run` takes no package from the current directory, and warns of a module that is named there', async () => {
  const user = await newUser();
  await user.write('project/node_modules/p/package.json', '{ "type": "module" }');
  const module = await user.write('project/node_modules/p/index.js', GOOD);
  const run = async (name) =>
    user.harness([
      'run',
      '--provider',
      'mock',
      '--config',
      await user.write('etc/c.yaml', configOf(name)),
      'hi',
    ]);
  expect(await run('p')).toMatchObject({ code: 2, stderr: expect.stringContaining('not installed') });
  expect(await run(module)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('lies in the workspace'),
  });
});

test('a module that waits for ever fails the command', async () => {
  const user = await newUser();
  await user.write('etc/p.mjs', 'export default () => new Promise(() => {});');
  const config = await user.write('etc/c.yaml', configOf('./p.mjs', ''));
  expect(await user.harness(['providers', '--config', config])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/line 4: providers.mine.module never gave its provider/),
  });
});

test('a module that was built with the libraries of 0.1.0 loads', async () => {
  const user = await newUser();
  await user.write('etc/p.mjs', `export default ${providerWith({ protocolVersion: '2026-12-25' })};`);
  const { providers } = await load(user, configOf('./p.mjs'));
  expect(providers.map(({ provider }) => provider.manifest.protocolVersion)).toContain('2026-12-25');
});
