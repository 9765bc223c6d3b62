// Builds dist when npm packs this repository or installs it from git. Plain JavaScript, since any Node may run it.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const { packageManager } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));

// These describe the outer install. Inherited, they would send the inner one elsewhere or make it do nothing.
const OUTER_SETTING = /^npm_config_(global|location|prefix|dry_run|omit|production|json)$|^npm_command$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_SETTING.test(name)));

function pnpm(...args) {
  // Standard output belongs to npm: `npm pack` prints the name of the tarball there.
  const { status, error } = spawnSync('npx', ['-y', packageManager, ...args], {
    cwd: root,
    env: { ...env, CI: 'true' },
    stdio: ['ignore', 2, 2],
  });
  if (status === 0) return;
  console.error(`Could not build harness: pnpm ${args.join(' ')} failed. ${error?.message ?? ''}`);
  process.exit(1);
}

// Under pnpm this is a checkout, which runs from source until it is packed.
const isPacking = ['pack', 'publish'].includes(process.env.npm_command);
if (isPacking || !process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  pnpm('install', '--frozen-lockfile');
  pnpm('run', 'build');
}
