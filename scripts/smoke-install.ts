// Installs the committed HEAD outside the checkout, from a tarball and from a git URL, and runs the demo, a
// terminal and the console from each.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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

/** The terminal's native add-on is the one part that is not in the bundle. */
function checkTerminal(harness: string): void {
  const project = join(scratch, 'project');
  const config = join(scratch, 'config.yaml');
  mkdirSync(project, { recursive: true });
  writeFileSync(config, 'providers: { terminal: { enabled: true } }');
  const args = ['run', '--config', config, '--provider', 'terminal', '--policy', 'allow'];
  const shown = execFileSync(harness, [...args, 'test -t 1 && echo tty-$((6 * 7))'], { cwd: project, env });
  if (!shown.includes('tty-42')) throw new Error(`The terminal of ${harness} printed: ${shown}`);
}

async function checkConsole(harness: string): Promise<void> {
  const args = ['serve', '--port', '0', '--json', '--data-dir', join(scratch, 'data')];
  const server = spawn(harness, args, { cwd: scratch, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'close');
  try {
    const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
    const { url } = JSON.parse(String(line));
    const page = await (await fetch(url)).text();
    const script = /<script[^>]* src="([^"]+)"/.exec(page)?.[1];
    if (!script) throw new Error(`${harness} serves no console: ${page}`);
    for (const path of [script, 'preview.html']) {
      const { status } = await fetch(new URL(path, url), { method: 'HEAD' });
      if (status !== 200) throw new Error(`${harness} answers ${status} for ${path}.`);
    }
  } finally {
    server.kill('SIGINT');
    await ended;
  }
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
  for (const harness of commands) {
    run(scratch, harness, 'demo');
    checkTerminal(harness);
    await checkConsole(harness);
  }
  console.log('Both installs ran the demo and a terminal, and served the console.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
