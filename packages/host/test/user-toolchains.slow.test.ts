import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { hasUrlWithSecret } from '../src/user/tool-settings.ts';
import { openConfined, plant, skipWithoutSandbox } from './sandbox-support.ts';
import { openSession, shell, temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

const program = (line) => `#!/bin/sh\n${line}\n`;
const fromPrefix = (file) => program(`cat "$(dirname "$(readlink -f "$0")")/../${file}"`);

/** Every file is executable, so that no secret is told from a program by its mode. */
function newHome(files, folders, links = {}) {
  const home = plant(temporaryDirectory(), { 'project/file': '', ...files });
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(join(home, name, '..'), { recursive: true });
    symlinkSync(join(home, target), join(home, name));
  }
  const PATH = [...folders.map((folder) => join(home, folder)), '/usr/bin', '/bin'].join(':');
  return {
    home,
    options: (env = {}) => ({
      workspace: join(home, 'project'),
      asUser: true,
      env: { HOME: home, PATH, ...env },
    }),
  };
}

test('the toolchains on PATH run, and the secrets beside them stay hidden and are named', async () => {
  const { home, options } = newHome(
    {
      '.nvm/versions/node/v20/bin/node': fromPrefix('lib/version'),
      '.nvm/versions/node/v20/lib/version': 'node 20\n',
      '.nvm/versions/node/v20/etc/npmrc': 'SECRET',
      '.pyenv/shims/python': program('exec "$PYENV_ROOT/versions/$(cat "$PYENV_ROOT/version")/bin/python"'),
      '.pyenv/version': '3.12',
      '.pyenv/versions/3.12/bin/python': program('echo python 3.12'),
      '.cargo/bin/rustup': program(
        'cat "$RUSTUP_HOME/settings.toml" "$RUSTUP_HOME/toolchains/$RUSTUP_TOOLCHAIN/name"',
      ),
      '.cargo/credentials.toml': 'SECRET',
      '.rustup/settings.toml': 'cargo ',
      '.rustup/toolchains/beta/name': 'beta\n',
      'sdk/go/bin/go': fromPrefix('src/version'),
      'sdk/go/pkg/tool/compile': '',
      'sdk/go/src/version': 'go 1\n',
      '.local/share/pipx/venvs/ruff/bin/ruff': fromPrefix('pyvenv.cfg'),
      '.local/share/pipx/venvs/ruff/pyvenv.cfg': 'ruff\n',
      '.local/share/keyrings/login': 'SECRET',
      '.local/bin/token.txt': 'SECRET',
      'other/bin/own': fromPrefix('share/own'),
      'other/share/own': 'own\n',
      'other/.env': 'SECRET',
      'conda/bin/conda': fromPrefix('envs/other/name'),
      'conda/conda-meta/state': 'SECRET',
      'conda/etc/conda/activate.d/env_vars.sh': 'SECRET',
      'conda/envs/other/name': 'conda\n',
      'conda/envs/other/.condarc': 'SECRET',
      'conda/envs/other/conda-meta/state': 'SECRET',
      'conda/envs/other/etc/conda/activate.d/keys.sh': 'SECRET',
      '.pyenv/versions/3.12/envs/app/pip.conf': 'SECRET',
      '.pyenv/versions/3.12/envs/app/bin/postactivate': 'SECRET',
      'at-home': program('echo at home'),
      'notes.txt': 'SECRET',
      'lib/notes.txt': 'SECRET',
      '.ssh/id_ed25519': 'SECRET',
      '.bashrc': program('export TOKEN=SECRET'),
      '.npmrc': '//registry.example.com/:_authToken=SECRET\n',
    },
    [
      '.nvm/versions/node/v20/bin',
      '.pyenv/shims',
      '.cargo/bin',
      'sdk/go/bin',
      '.local/bin',
      'other/bin',
      'conda/bin',
      '.',
      'absent',
    ],
    {
      '.cargo/bin/cargo': '.cargo/bin/rustup',
      '.local/bin/ruff': '.local/share/pipx/venvs/ruff/bin/ruff',
      '.local/bin/key': '.ssh/id_ed25519',
      '.local/bin/keys': '.ssh',
    },
  );
  const env = {
    RUSTUP_TOOLCHAIN: 'beta',
    NPM_TOKEN: 'SECRET',
    GOPROXY: 'https://me:SECRET@proxy.example.com',
  };
  const { run, session } = await openConfined({}, options(env));

  expect(await run('exec 2>&1; node; python; cargo; go; ruff; own; conda; at-home')).toBe(
    'node 20\npython 3.12\ncargo beta\ngo 1\nruff\nown\nconda\nat home\n',
  );
  expect(await run(`grep -R "" ${home} ~; env`)).not.toContain('SECRET');
  expect(await run(`touch ${home}/.cargo/bin/x || touch ${home}/.pyenv/shims/x || echo read-only`)).toBe(
    'read-only\n',
  );
  const [{ code, message }] = session.notices;
  expect(code).toBe('SANDBOX_HIDDEN');
  for (const name of [
    '~/.ssh',
    '~/.npmrc',
    '~/.cargo/credentials.toml',
    '$GOPROXY',
    `${home}/.local/bin,`,
    `${home},`,
  ])
    expect(message).toContain(name);
  expect(message).not.toMatch(/SECRET|absent|shims/);

  const onServer = await openConfined({}, { ...options(), asUser: false });
  expect(await onServer.run('own; at-home; echo "$PYENV_ROOT"')).toBe('\n');
});

test.for([
  'cargo --version',
  'python3 --version',
  'go version',
  'java -version',
  'mvn --version',
  'npm --version',
])("this machine's own toolchain gives the same answer to %s", async (command, { skip }) => {
  const workspace = temporaryDirectory();
  const line = `${command} 2>&1 | head -n 1`;
  const outside = (text) => spawnSync('sh', ['-c', text], { cwd: workspace, encoding: 'utf8' });
  skip(outside(command).status !== 0, 'This machine does not have that toolchain.');
  const { run } = await openConfined({ network: 'open' }, { workspace, asUser: true, env: process.env });
  expect(await run(line)).toBe(outside(line).stdout);
});

test("a link in the workspace's part of PATH, or one to a hidden path, shows nothing", async () => {
  const { home, options } = newHome(
    { 'private/deploy': program('echo SECRET'), 'data/tool': program('echo SECRET') },
    ['project/bin', 'project/linked', 'bin', 'data'],
    { 'project/bin/deploy': 'private/deploy', 'project/linked': 'private', 'bin/tool': 'data/tool' },
  );
  const { run } = await openConfined({ hidden: [join(home, 'data')] }, options());
  expect(await run(`deploy; tool; grep -R "" ${home}`)).toBe('');
});

test('mirrors are kept from the settings of package managers, and tokens only when readable lists them', async () => {
  const { home, options } = newHome(
    {
      '.npmrc':
        'registry=https://a.test/\n//a.test/:_authToken=SECRET\n@x:registry=https://u:SECRET@b.test\nignore-scripts=true\n',
      '.cargo/config.toml':
        '[source.crates-io]\nreplace-with = "m" # SECRET\n[source.m]\nregistry = "sparse+https://m.test/"\n[registry]\ntoken = "SECRET"\n',
    },
    [],
  );
  expect(await (await openConfined({}, options())).run('cat ~/.npmrc ~/.cargo/config.toml')).toBe(
    'registry=https://a.test/\nignore-scripts=true\n[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+https://m.test/"\n',
  );
  const { run, session } = await openConfined({ readable: [join(home, '.npmrc')] }, options());
  expect([await run('grep -c _authToken ~/.npmrc'), session.notices]).toEqual(['1\n', []]);
});

test("with no sandbox, a login shell keeps the user's PATH and the managers find their folders", async () => {
  const { home, options } = newHome({ '.cargo/bin/cargo': program('echo "$RUSTUP_HOME"'), '.rustup/x': '' }, [
    '.cargo/bin',
  ]);
  const { session } = await openSession(options());
  const child = await session.spawn(shell('sh -lc cargo'));
  expect(await text(child.stdout)).toContain(`${home}/.rustup\n`);
});

test("pnpm's store has the user's path, and is the agent's own", async () => {
  const { home, options } = newHome({ '.local/share/pnpm/store/users': '' }, []);
  const store = join(home, '.local/share/pnpm/store');
  const { run } = await openConfined({}, options());
  expect(await run(`touch "$pnpm_config_store_dir/agents"; ls ${store}/`)).toBe('agents\n');
  expect(readdirSync(store)).toEqual(['users']);
});

test('a helper is shown the folder that it starts in', async () => {
  const cwd = plant(temporaryDirectory(), { 'server.txt': 'shown' });
  const { run } = await openConfined();
  const command = shell(`cat ${cwd}/server.txt`);
  expect([await run(command), await run({ ...command, helpers: [{ command: 'sh', cwd }] })]).toEqual([
    '',
    'shown',
  ]);
});

test.each([
  ['https://npm.fury.io/short-token/acme/', true],
  ['https://dl.cloudsmith.io/token/acme/tools/python/simple/', true],
  ['https://conda.example.com/t/ac-1234/acme', true],
  ['https://a.test/,https://b.test/9f86d081884c7d659a2feaa0/go', true],
  ['https://npm.fury.io/acme/', false],
  ['https://acme-123456789012.d.codeartifact.eu-west-1.amazonaws.com/npm/store/', false],
  [
    'https://pkgs.dev.azure.com/acme/0b3ef1c2-5c1d-4e0a-9f5b-3c2d1e0f9a8b/_packaging/feed/npm/registry/',
    false,
  ],
])('the path of the mirror %s may hold a token: %s', (url, expected) => {
  expect(hasUrlWithSecret(`registry=${url}`)).toBe(expected);
});
