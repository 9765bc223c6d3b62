// Installs the committed HEAD outside the checkout, from a tarball and from a git URL, and runs the demo from each.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const checkout = join(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'harness-smoke-'));
const clone = join(scratch, 'clone');

// A user's shell has none of what `pnpm run` adds, and the user agent among it would switch `prepare` off.
const SCRIPT_CONTEXT =
  /^(npm_(config_user_agent|package_|lifecycle_|execpath|command)|pnpm_(script|package)|NODE_PATH$)/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !SCRIPT_CONTEXT.test(name)));

function run(cwd: string, command: string, ...args: string[]): void {
  console.log(`$ ${command} ${args.join(' ')}`);
  execFileSync(command, args, { cwd, env, stdio: ['ignore', 'inherit', 'inherit'] });
}

function install(name: string, source: string): string {
  const prefix = join(scratch, name);
  run(
    scratch,
    'npm',
    'install',
    '--global',
    '--install-links',
    '--no-audit',
    '--no-fund',
    '--prefix',
    prefix,
    source,
  );
  return join(prefix, 'bin', 'harness');
}

try {
  run(scratch, 'git', 'clone', '--quiet', checkout, clone);
  run(clone, 'npm', 'pack', '--loglevel=warn', '--pack-destination', scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'));
  if (!tarball) throw new Error('npm pack made no tarball.');
  const commands = [
    install('from-tarball', join(scratch, tarball)),
    install('from-git', `git+${pathToFileURL(clone)}`),
  ];
  // An install that still leans on its source must fail here.
  rmSync(clone, { recursive: true });
  for (const harness of commands) run(scratch, harness, 'demo');
  console.log('Both installs ran the demo.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
