import { execFileSync, spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { expect, onTestFinished } from 'vitest';
import { newUser } from '../../packages/cli/test/support.ts';
import { startGitServer } from '../../packages/deployment/test/git-server.ts';

export const EXAMPLE = join(import.meta.dirname, '../issue-to-branch');
export const BRANCH = 'agent/issue-7';
const npm = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' });
/** Where npm is installed, which the sandbox has to show. */
export const TOOLCHAIN = dirname(realpathSync(dirname(npm)));

const dependencies = { expected: 'file:vendor' };
/** Its test needs what `npm ci` makes, and no .gitignore hides that. */
const PROJECT = {
  'package.json': JSON.stringify({
    dependencies,
    scripts: { postinstall: 'echo "exports.a = 2" > built.js', test: 'node test.js' },
  }),
  'package-lock.json': JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { dependencies },
      'node_modules/expected': { resolved: 'vendor', link: true },
      vendor: { version: '1.0.0' },
    },
  }),
  '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
  'vendor/package.json': JSON.stringify({ name: 'expected', version: '1.0.0' }),
  'vendor/index.js': 'module.exports = 5;\n',
  'add.js': 'module.exports = (a, b) => a - b;\n',
  'test.js': `const sum = require('./add.js')(require('./built.js').a, 3);
if (sum !== require('expected')) throw new Error('The sum is ' + sum);\n`,
};

const adding = (body) => ({ run: `echo 'module.exports = ${body};' > add.js` });

/** The model looks where a password could be, gets the fix wrong, and gets it right once the check has failed. */
export const ISSUE_SCRIPT = script(
  { run: 'env; git config --list' },
  adding('(a, b) => a * b'),
  { say: 'Done.' },
  { afterFailedCheck: true, ...adding('(a, b) => a + b') },
  { say: 'It adds now.' },
);
export const REVIEWED = 'module.exports = (x, y) => x + y;';
export const reviewScript = (catchUp) =>
  script({ run: `env; git config --list; ${catchUp}` }, adding('(x, y) => x + y'), { say: 'Renamed.' });

/** A user with the real harnesses, and a private repository whose test fails. */
export async function newProject() {
  const user = await newUser();
  const { model, anthropic, openai } = await user.withHarnesses();
  user.env.PATH = [dirname(process.execPath), join(TOOLCHAIN, 'bin'), user.env.PATH].join(':');
  const host = await startGitServer({ username: 'x-access-token' });
  onTestFinished(host.close);
  const remote = host.create('acme/app', PROJECT);
  const { username, password } = host.credentials;
  const toldModel = () => model.requests.map(({ rawBody }) => rawBody).join();

  return {
    user,
    host,
    remote,
    password,
    anthropic,
    openai,
    toldModel,
    log: () => remote.git('log', '--first-parent', '--format=%s', BRANCH).split('\n'),
    /** The files that any commit of the branch touches, besides those of main. */
    touched: () => [
      ...new Set(remote.git('log', '--format=', '--name-only', `main..${BRANCH}`).split(/\n+/)),
    ],
    /** Searches the given output, all that the model was sent, and every file of the user and the server. */
    expectNoPassword(output) {
      expect(toldModel(), "the agent's look at its config").toContain('remote.origin.url=');
      for (const secret of [password, btoa(`${username}:${password}`)]) {
        expect((output + toldModel()).includes(secret)).toBe(false);
        const found = spawnSync('grep', ['-rlF', '-D', 'skip', secret, user.root], { encoding: 'utf8' });
        expect(found.stdout).toBe('');
      }
    },
  };
}
