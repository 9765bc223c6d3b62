import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { PushRequest } from '@harness-runtime/protocol/deployment';
import { UsageError } from './exit.ts';
import { exactName } from './terminal/text.ts';

type Credentials = NonNullable<PushRequest['credentials']>;

export interface CredentialOptions {
  credentialHelper?: boolean;
}

/** GitHub wants this name with an app's token, and most hosts take any name with a token. */
const DEFAULT_USERNAME = 'x-access-token';

/**
 * What to send the server for a repository, if anything. The helper is asked only on request, since it holds the
 * user's passwords for every host, and the server may be somebody else's.
 */
export async function credentialsFor(
  repository: string | undefined,
  { credentialHelper }: CredentialOptions,
): Promise<Credentials | undefined> {
  const url = URL.parse(repository ?? '');
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  if (credentialHelper) return askHelper(url);
  const { HARNESS_GIT_USERNAME: username, HARNESS_GIT_PASSWORD: given } = process.env;
  // A token that was read from a file often ends in a line break.
  const password = given?.replace(/[\r\n]+$/, '');
  return password ? { username: username || DEFAULT_USERNAME, password } : undefined;
}

async function askHelper({ href, origin }: URL): Promise<Credentials> {
  // Outside any repository, whose own config could name a program as the helper.
  const options = { cwd: '/', env: { ...process.env, GIT_TERMINAL_PROMPT: '0' } };
  const asking = promisify(execFile)('git', ['credential', 'fill'], options);
  asking.child.stdin?.on('error', () => {}).end(`url=${href}\n\n`);
  const { stdout } = await asking.catch(() => ({ stdout: '' }));
  const field = (name: string): string => new RegExp(`^${name}=(.*)$`, 'm').exec(stdout)?.[1] ?? '';
  if (!field('password')) {
    throw new UsageError(
      `Git's credential helper gave no password for ${exactName(origin)}. Sign in there with git, or set HARNESS_GIT_PASSWORD and leave out --credential-helper.`,
    );
  }
  console.error(`Sending the server your git credentials for ${exactName(origin)}.`);
  return { username: field('username'), password: field('password') };
}
