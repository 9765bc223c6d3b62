import { ProtocolError } from '@harness-runtime/protocol';
import type { GitOptions } from './run.ts';

/** `url` holds no password or token, so it may be stored and shown. */
interface Source extends Pick<GitOptions, 'env' | 'config'> {
  url: string;
  /** Those that were given, or else those of the URL. */
  credentials?: Credentials;
  /** What no message may hold. */
  secrets?: string[];
}

export interface Credentials {
  username: string;
  password: string;
}

const SSH_HOST = String.raw`(\w[\w.+-]*@)?(\w[\w.-]*|\[[\da-fA-F:]+\])`;
const SSH_URL = new RegExp(String.raw`^ssh://${SSH_HOST}(:\d+)?/[^-]`);
const SCP_FORM = new RegExp(`^${SSH_HOST}:(?![:-]|//).`);
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const CONTROL = /\p{Cc}/u;
const NOT_IN_A_REF = /^$|^[-+]|[\p{Cc} ~^:?*[\\]|\.\.|@\{/u;

const NOT_IN_A_BRANCH = /^(refs\/|HEAD$|@$)|(^|\/)(\.|\/|$)|\.lock(\/|$)|\.$|\p{Cs}/u;

// Read from the environment, the secret is in no file and on no command line.
const CREDENTIAL_HELPER = String.raw`!f() { printf 'username=%s\npassword=%s\n' "$CLONE_USER" "$CLONE_PASSWORD"; }; f`;

export function parseSource(url: string, credentials?: Credentials): Source {
  if (CONTROL.test(url)) refuse('The git URL holds a control character. Remove it.');
  if (/^https?:\/\//.test(url)) return parseHttp(url, credentials);
  if (credentials) refuse('Only an http or https repository takes credentials. Leave them out.');
  if (url.startsWith('/')) return { url, env: { GIT_ALLOW_PROTOCOL: 'file' } };
  if (SSH_URL.test(url) || (SCP_FORM.test(url) && !/^[^/@]*:[^/]*@/.test(url))) {
    const { SSH_AUTH_SOCK } = process.env;
    return {
      url,
      env: { GIT_ALLOW_PROTOCOL: 'ssh', GIT_SSH_COMMAND: 'ssh -o BatchMode=yes', SSH_AUTH_SOCK },
    };
  }
  // The URL is not quoted: in a form that is not understood, a secret cannot be told from the rest.
  return refuse(
    'The git URL must be https://host/path, http://host/path, ssh://user@host/path, user@host:path or an absolute path. Only http and https take a password.',
  );
}

export function checkRef(ref: string): void {
  if (NOT_IN_A_REF.test(ref)) refuse(`${JSON.stringify(ref)} is not the name of a branch, tag or commit.`);
}

export function checkBranch(branch: string): void {
  if (NOT_IN_A_REF.test(branch) || NOT_IN_A_BRANCH.test(branch))
    refuse(`${JSON.stringify(branch)} is not the name of a branch. Give one such as agent/fix-login.`);
}

function parseHttp(text: string, credentials: Credentials | undefined): Source {
  const url = URL.parse(text) ?? refuse('The git URL is not a valid http or https URL.');
  if (url.search || url.hash)
    refuse('The git URL has a query or a fragment. Remove it, and name a branch in `ref`.');
  const { username, password } = credentials ?? {
    username: decode(url.username),
    password: decode(url.password),
  };
  const env = {
    // A redirect may lead from http to https, and never back.
    GIT_ALLOW_PROTOCOL: url.protocol === 'http:' ? 'http:https' : 'https',
    ...(LOOPBACK_HOST.test(url.hostname) && { no_proxy: '*', NO_PROXY: '*' }),
    CLONE_USER: username,
    CLONE_PASSWORD: password,
  };
  const source = { url: url.origin + url.pathname, env };
  if (!username && !password) return source;
  const config = { [`credential.${url.origin}.helper`]: CREDENTIAL_HELPER };
  // A token may stand in the place of the user.
  const secret = ['', 'x-oauth-basic'].includes(password) ? username : password;
  const secrets = [Buffer.from(`${username}:${password}`).toString('base64'), secret];
  return { ...source, config, credentials: { username, password }, secrets };
}

function decode(credential: string): string {
  try {
    const text = decodeURIComponent(credential);
    if (!CONTROL.test(text)) return text;
  } catch {
    // Refused below.
  }
  return refuse('The user or password in the git URL is not percent-encoded text. Write % as %25.');
}

function refuse(message: string): never {
  throw new ProtocolError('VALIDATION_ERROR', message);
}
