import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from '@harness-runtime/core';
import { findRelease } from '@harness-runtime/host';
import { findProgram } from '@harness-runtime/host/internal';
import { isSignedIn, loginCommand } from '@harness-runtime/providers/internal';
import { loadSettings, requireProviders } from '../config/settings.ts';
import { print } from '../connect.ts';
import { defaultDataDir } from '../defaults.ts';
import { interruption, UsageError } from '../exit.ts';
import type { Harness } from '../harnesses.ts';

interface Options {
  config?: string;
  dataDir?: string;
  json?: boolean;
}

interface Subject {
  harness: Harness & Required<Pick<Harness, 'login'>>;
  /** The program that the config file names. */
  command: string | undefined;
  directory: string;
}

/** What a terminal, a browser and the network need. No key, and nothing that leads to the user's own settings. */
const INHERITED = [
  /^(PATH|SHELL|USER|LOGNAME|TMPDIR|TZ|LANG|LANGUAGE|LC_[A-Z]+|TERM|COLORTERM|NO_COLOR)$/,
  /^(BROWSER|NO_BROWSER|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SSH_CONNECTION|SSH_TTY)$/,
  /^(HTTP|HTTPS|ALL|NO)_PROXY$/i,
  /^(SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS)$/,
];

export async function login(id: string, args: string[], options: Options): Promise<void> {
  const subject = await subjectOf(id, options);
  const { harness, directory } = subject;
  const command = await loginCommand(harness.login, await programOf(subject), directory);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const ending = await runOnTerminal(
    { ...command, args: [...(command.args ?? []), ...args] },
    directory,
    options,
  );
  if (ending !== 0) throw new Error(`The sign-in of ${id} ended with ${ending}. Its own output says why.`);
  if (!(await isSignedIn(harness, directory))) {
    throw new Error(
      `The sign-in of ${id} left no credentials in ${harness.login.files.join(' and ')} under ${directory}. Choose a way of signing in that does, or give the provider an endpoint.`,
    );
  }
  print(
    options,
    { id, signedIn: true },
    `${id} is signed in, for whenever it has no endpoint. Its model calls then bypass the gateway, and its agent can read these credentials. A tenant needs a grant in tenants.grants. To sign out: harness logout ${id}`,
  );
}

export async function logout(id: string, options: Options): Promise<void> {
  const { directory } = await subjectOf(id, options);
  if (!existsSync(directory))
    return print(options, { id, signedIn: false }, `${id} has no sign-in in ${directory}.`);
  await rm(directory, { recursive: true, force: true });
  print(
    options,
    { id, signedIn: false },
    `${id} is signed out. Conversations that used the sign-in may still hold a copy, so revoke it with the vendor too.`,
  );
}

async function subjectOf(id: string, options: Options): Promise<Subject> {
  const settings = await loadSettings(options.config, resolve(options.dataDir ?? defaultDataDir()));
  requireProviders(settings, [id]);
  const able = settings.providers.filter(({ harness }) => harness?.login);
  const { harness, command, loginDirectory } = able.find(({ provider }) => provider.manifest.id === id) ?? {};
  if (harness?.login && loginDirectory)
    return { harness: { ...harness, login: harness.login }, command, directory: loginDirectory };
  const choices = able.map(({ provider }) => provider.manifest.id).join(', ');
  throw new UsageError(`${id} has no sign-in of its own. These have one: ${choices}.`);
}

async function programOf({ harness, command }: Subject): Promise<string> {
  const { id, release, installHint } = harness;
  const name = command ?? (release && (await findRelease(release))) ?? harness.command ?? id;
  // A script that runs on this Node need not be executable.
  const found =
    /\/.*\.[cm]?js$/.test(name) && existsSync(name) ? name : await findProgram(name, process.env.PATH);
  if (found) return found;
  throw new UsageError(
    command
      ? `${command} is not a program that can be run. Correct the command of ${id} in the config file.`
      : `${id} is not installed. Run: ${release ? `harness install ${id}` : installHint}`,
  );
}

/** Gives 0, or else how it ended. Waits for it even when interrupted, so that it can restore the terminal. */
async function runOnTerminal(
  { command, args = [], env }: Command,
  cwd: string,
  { json }: Options,
): Promise<0 | string> {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.some((each) => each.test(name)));
  const interrupted = interruption();
  const child = spawn(command, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ['inherit', json ? process.stderr : 'inherit', 'inherit'],
  });
  interrupted.addEventListener('abort', () => child.kill());
  const [code, signal] = await once(child, 'exit');
  interrupted.throwIfAborted();
  return code === 0 ? 0 : (signal ?? `code ${code}`);
}
