import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from './environment.ts';

const OUTPUT_TAIL_LENGTH = 4096;

/** Whatever the user's .npmrc says, the files must really land in the folder, flat, and no script may run. */
const INSTALL_FLAGS = [
  '--ignore-scripts',
  '--include=optional',
  '--install-strategy=hoisted',
  '--global=false',
  '--location=project',
  '--workspaces=false',
  '--dry-run=false',
  '--package-lock-only=false',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--color=false',
  '--loglevel=error',
];

/** Settings that say where packages come from. The others describe the script that we were started by. */
const SOURCE_SETTING =
  /^npm_config_([@/].*|_.*|registry|(user|global)config|prefix|cache|(prefer.)?o(ff|n)line|(https.|no)?proxy|ca|cafile|cert|key|strict.ssl|fetch.*|before|min.release.age)$/i;

/** Installs packages under `directory`/node_modules, or rejects with npm's reason once npm has stopped. */
export async function npmInstall(
  directory: string,
  specs: readonly string[],
  { withPeers, signal }: { withPeers: boolean; signal: AbortSignal | undefined },
): Promise<void> {
  await writeFile(join(directory, 'package.json'), '{"private":true}\n');
  const flags = withPeers ? INSTALL_FLAGS : [...INSTALL_FLAGS, '--legacy-peer-deps'];
  const npm = spawn('npm', ['install', ...flags, '--', ...specs], {
    cwd: directory,
    env: withoutScriptContext(process.env),
    stdio: ['ignore', 'ignore', 'pipe'],
    signal,
    killSignal: 'SIGKILL',
  });
  let reason = '';
  npm.stderr.setEncoding('utf8').on('data', (text: string) => {
    reason = (reason + text).slice(-OUTPUT_TAIL_LENGTH);
  });
  npm.on('error', (error) => {
    reason = `npm could not be run (${error.message}). Check that it is on PATH.`;
  });
  await new Promise((resolve) => npm.once('close', resolve));
  if (npm.exitCode !== 0)
    throw new Error(reason.trim() || `npm ended with ${npm.signalCode ?? npm.exitCode}.`);
}

function withoutScriptContext(env: Environment): Environment {
  const isContext = (name: string): boolean =>
    /^npm_(config|package|lifecycle)_/i.test(name) && !SOURCE_SETTING.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isContext(name)));
}
