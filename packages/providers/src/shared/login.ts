import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command, SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Entry } from './entry.ts';
import { type HarnessOptions, launchOf } from './harness-options.ts';
import { copyForSession } from './login-renewal.ts';
import { isRenewable } from './login-tokens.ts';
import { removeFromHome } from './remove-from-home.ts';
import { fillText } from './template.ts';
import { VENDORS } from './vendors.ts';

type LoginEntry = Pick<Entry, 'id' | 'login' | 'modelApis'>;

/** The text of each credential file, by its path under a home. */
export type Credentials = Record<string, string>;

/** Some harnesses leave an empty file or mapping after a sign-in that failed. */
const BLANK = /^\s*(\{\s*\})?\s*$/;
const CHECK_EVERY_MS = 60_000;

/** The harness's own sign-in, to be run with `directory` as its HOME. */
export async function loginCommand(
  login: NonNullable<Entry['login']>,
  program: string,
  directory: string,
): Promise<Command> {
  const variables = Object.entries(login.env ?? {}).map(([name, template]) => [
    name,
    fillText(template, { home: directory }),
  ]);
  return {
    ...(await launchOf({}, { command: program }, login.args)),
    env: { ...Object.fromEntries(variables.filter(([, text]) => text !== undefined)), HOME: directory },
  };
}

export async function isSignedIn(entry: LoginEntry, loginDirectory: string | undefined): Promise<boolean> {
  return (await credentialsFor(entry, { loginDirectory })) !== undefined;
}

/** An endpoint of the operator's own, such as a local model server, may need no key. */
export function hasEndpoint({ endpoint }: HarnessOptions): boolean {
  return Boolean(endpoint?.apiKey || endpoint?.baseUrl);
}

/** The sign-in that a session would use: none if there is an endpoint, or if any of its files is missing. */
export async function credentialsFor(
  { login }: LoginEntry,
  options: HarnessOptions,
): Promise<Credentials | undefined> {
  const { loginDirectory } = options;
  if (!login || !loginDirectory || hasEndpoint(options)) return undefined;
  const files = await Promise.all(
    login.files.map(async (path) => [path, await readIfThere(join(loginDirectory, path))] as const),
  );
  return files.some(([, text]) => BLANK.test(text)) ? undefined : Object.fromEntries(files);
}

export function authHint(
  { id, login, modelApis = [] }: LoginEntry,
  { loginDirectory }: HarnessOptions,
): string {
  const ways = modelApis.slice(0, 1).map((api) => `Set ${VENDORS[api].keyVariable}, `);
  const signIn = login && loginDirectory ? `run \`harness login ${id}\`, ` : '';
  return `${ways.join('')}${signIn}or give the provider an endpoint.`;
}

/**
 * Runs `configure`, and leaves the session's home with a fresh copy of the sign-in or with none. Nothing is ever
 * copied back, since an agent can change its copy and so would choose the credentials of every other conversation.
 */
export async function withLogin<Result>(
  entry: LoginEntry,
  host: SessionHost,
  options: HarnessOptions,
  configure: (signedIn: boolean) => Promise<Result>,
): Promise<Result> {
  if (!entry.login || !options.loginDirectory) return configure(false);
  await removeFromHome(host, entry.login.files);
  const credentials = await sessionCredentials(entry, options);
  if (!credentials && entry.modelApis && !hasEndpoint(options)) {
    const message = `Provider ${options.id ?? entry.id} has no credentials. ${authHint(entry, options)}`;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', message);
  }
  const result = await configure(credentials !== undefined);
  for (const [path, text] of Object.entries(credentials ?? {})) await host.writeFile(path, text);
  return result;
}

/**
 * Gives a function that runs a turn of one session. Before the turn and while it lasts, it renews the stored
 * sign-in when that is due, and brings the session's copy up to date.
 */
export function loginRenewer(
  entry: LoginEntry,
  host: SessionHost,
  options: HarnessOptions,
): <Result>(runTurn: () => Promise<Result>) => Promise<Result> {
  const written = new Map<string, string>();
  async function update(): Promise<void> {
    for (const [path, text] of Object.entries((await sessionCredentials(entry, options)) ?? {})) {
      if (!isRenewable(path) || written.get(path) === text) continue;
      await host.writeFile(path, text);
      written.set(path, text);
    }
  }
  return async (runTurn) => {
    if (!entry.login?.files.some(isRenewable) || hasEndpoint(options)) return runTurn();
    await update();
    // A failure here is tried again, and the harness reports a token that has expired.
    const timer = setInterval(() => update().catch(() => {}), CHECK_EVERY_MS).unref();
    try {
      return await runTurn();
    } finally {
      clearInterval(timer);
    }
  };
}

async function sessionCredentials(
  entry: LoginEntry,
  options: HarnessOptions,
): Promise<Credentials | undefined> {
  const { id: harnessId = entry.id, loginDirectory } = options;
  const stored = await credentialsFor(entry, options);
  if (!stored || !loginDirectory) return undefined;
  const copies = Object.entries(stored).map(async ([path, text]) => [
    path,
    await copyForSession({ harnessId, loginDirectory, path, text }),
  ]);
  return Object.fromEntries(await Promise.all(copies));
}

function readIfThere(path: string): Promise<string> {
  return readFile(path, 'utf8').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') return '';
    const message = `The sign-in ${path} cannot be read (${cause.code}). Sign in again as the server's user.`;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
  });
}
