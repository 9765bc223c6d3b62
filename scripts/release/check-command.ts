import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, readManifest } from './libraries.ts';
import { run, USER_ENV } from './shell.ts';

/** Installs the command as a user would, and gives its path. */
export async function installCommand(prefix: string, source: string): Promise<string> {
  mkdirSync(prefix);
  const flags = ['--global', '--install-links', '--no-audit', '--no-fund', '--prefix', prefix];
  await run(prefix, 'npm', 'install', ...flags, source);
  return join(prefix, 'bin', 'harness');
}

/** Tries what the bundle takes from elsewhere: its version, the terminal's native add-on, and the console. */
export async function checkCommand(harness: string, directory: string): Promise<void> {
  const project = join(directory, 'project');
  const config = join(directory, 'config.yaml');
  mkdirSync(project, { recursive: true });
  writeFileSync(config, 'providers: { terminal: { enabled: true } }');
  const version = (await run(project, harness, '--version')).trim();
  if (version !== readManifest(CHECKOUT).version) throw new Error(`${harness} says that it is ${version}.`);
  const args = ['run', '--config', config, '--provider', 'terminal', '--policy', 'allow'];
  const shown = await run(project, harness, ...args, 'test -t 1 && echo tty-$((6 * 7))');
  if (!shown.includes('tty-42')) throw new Error(`The terminal of ${harness} printed: ${shown}`);
  await checkConsole(harness, directory);
}

async function checkConsole(harness: string, cwd: string): Promise<void> {
  const args = ['serve', '--port', '0', '--json', '--data-dir', join(cwd, 'data')];
  const server = spawn(harness, args, { cwd, env: USER_ENV, stdio: ['ignore', 'pipe', 'inherit'] });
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
