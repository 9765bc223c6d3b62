import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { openPostgresStore } from '@harness-runtime/store-sql';
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres, withoutPostgres } from '../../store-sql/test/postgres-server.ts';
import { deploy } from './environments-support.ts';
import { scratch, sh } from './files-support.ts';
import { openCache, origin } from './setup-cache-support.ts';

const PYTHON = '/usr/bin/python3';
const hasVenv = spawnSync(PYTHON, ['-c', 'import ensurepip']).status === 0;
const { sandbox, reason } = await openSandbox();

/** Builds an editable wheel with one script, and needs nothing from an index. */
const BACKEND = `import os, zipfile
def build_editable(folder, config_settings=None, metadata_directory=None):
    name = 'app-1-py3-none-any.whl'
    with zipfile.ZipFile(os.path.join(folder, name), 'w') as wheel:
        wheel.writestr('app.pth', os.path.abspath('src'))
        wheel.writestr('app-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: app\\nVersion: 1\\n')
        wheel.writestr('app-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n')
        wheel.writestr('app-1.dist-info/entry_points.txt', '[console_scripts]\\napp = app:main\\n')
        wheel.writestr('app-1.dist-info/RECORD', '')
    return name
`;

test.for(['with', 'without'])(
  'a virtual environment works in a second conversation and in a fork, %s the sandbox',
  async (way, { skip }) => {
    skip(!hasVenv, `${PYTHON} cannot make a virtual environment. Install python3-venv.`);
    skip(way === 'with' && !sandbox, reason);
    const app = origin('mkdir src; printf ".venv\\n__pycache__\\n" > .gitignore');
    writeFileSync(join(app.url, 'backend.py'), BACKEND);
    app.commit(`echo 'def main(): print(__file__)' > src/app.py
      printf '[build-system]\\nrequires = []\\nbuild-backend = "backend"\\nbackend-path = ["."]\\n' > pyproject.toml`);
    const server = await deploy({ roots: [app.url], sandbox: way === 'with' ? sandbox : undefined });
    const setup = [`${PYTHON} -m venv .venv`, '.venv/bin/pip install --no-index --no-build-isolation -e .'];
    const converse = () => server.converse({ setup }, { git: { url: app.url } });
    async function expectOwnEnvironment(id) {
      const ended = await server.run(
        id,
        '. .venv/bin/activate; app; pip --version; grep -rl conv_ .venv | xargs grep -aho "conv_[0-9a-z]*" | sort -u',
      );
      const { path } = await server.host.workspaceOf(id);
      expect(ended).toMatchObject({ state: 'succeeded', commands: [], changed: [] });
      expect(ended.finalOutput.trim().split('\n')).toEqual([
        `${path}/src/app.py`,
        expect.stringContaining(`from ${path}/.venv/`),
        id,
      ]);
    }

    const first = await converse();
    expect(await server.run(first, 'true')).toMatchObject({ state: 'succeeded', commands: setup });
    const second = await converse();
    await expectOwnEnvironment(second);
    if (way === 'with') await expectOwnEnvironment((await server.runtime.forkConversation(second, {})).id);
  },
);

test('ten conversations that start together run setup once, forks of a fresh clone among them', async () => {
  const app = origin();
  const server = await deploy({ roots: [app.url] });
  const environment = { setup: ['mkdir node_modules; echo $$ > node_modules/run; echo setup >> source'] };
  const ids = [];
  while (ids.length < 8) ids.push(await server.converse(environment, { git: { url: app.url } }));
  while (ids.length < 10) ids.push((await server.runtime.forkConversation(ids[0], {})).id);
  const ended = await Promise.all(
    ids.map((id) => server.run(id, 'cat node_modules/run source; rm -r node_modules/run')),
  );
  expect(ended.flatMap(({ commands }) => commands)).toEqual(environment.setup);
  expect([...new Set(ended.map(({ finalOutput }) => finalOutput))]).toEqual([
    expect.stringMatching(/^\d+\none\nsetup/),
  ]);
  expect(ended.filter(({ notices }) => notices.some(({ code }) => code === 'SETUP_CACHED'))).toHaveLength(9);

  await server.call('DELETE', '/environments/dev');
  expect(sh(server.dataDir, 'ls setup-cache')).toBe('');
});

test('a node waits for the setup that another runs', async ({ skip }) => {
  skip(withoutPostgres !== undefined, withoutPostgres);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const [url, blobs] = [await postgres.createDatabase(), { directory: scratch() }];
  async function openNode() {
    const store = await openPostgresStore({ url });
    onTestFinished(() => store.close());
    return openCache({ store, blobs });
  }
  const [one, other, app, gate] = [await openNode(), await openNode(), origin(), Promise.withResolvers()];
  const first = one.start(app, 'echo $PWD > out', { gate: () => gate.promise });
  await first.running;
  const second = other.start(app, 'echo $PWD > out');
  await second.waiting;
  gate.resolve();
  const [, { runs, run, workspace }] = await Promise.all([first.done, second.done]);
  expect([runs, run('cat out')]).toEqual([0, workspace]);
});
