import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolError } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { ISSUERS, RenewedSchema, readTokens, type Token } from './login-tokens.ts';

/** Well before the five minutes at which a harness would try to renew for itself. */
const RENEW_WITHIN_MS = 20 * 60_000;
const REQUEST_TIMEOUT_MS = 20_000;
/** Longer than the renewals of one file can take, so only a process that was killed leaves a lock this old. */
const STALE_LOCK_MS = 90_000;
const LOCK_RETRY_MS = 100;

interface StoredFile {
  harnessId: string;
  loginDirectory: string;
  path: string;
  text: string;
}

/**
 * The text of a credential file for a session: with tokens that are not about to expire, and with no refresh token.
 * Only the stored sign-in is ever renewed, so no conversation can retire it.
 */
export async function copyForSession(stored: StoredFile): Promise<string> {
  const { loginDirectory, path, text } = stored;
  const file = join(loginDirectory, path);
  const needsRenewal = readTokens(path, text).tokens.some(isDue);
  const copy = readTokens(path, needsRenewal ? await withLock(file, () => renewFile(file, stored)) : text);
  for (const token of copy.tokens) token.removeRefreshToken();
  return copy.text();
}

function isDue({ expiresAt }: Token): boolean {
  return expiresAt - Date.now() < RENEW_WITHIN_MS;
}

async function renewFile(file: string, { harnessId, path }: StoredFile): Promise<string> {
  // Whoever had the lock before may have renewed it already.
  const { tokens, text } = readTokens(path, await readFile(file, 'utf8'));
  for (const token of tokens.filter(isDue)) {
    try {
      await renew(token);
      await writeFile(`${file}.new`, text(), { mode: 0o600, flush: true });
      await rename(`${file}.new`, file);
    } catch (cause) {
      if (token.expiresAt > Date.now() || token.hasOthers) continue;
      const message = `The sign-in of ${harnessId} has expired and could not be renewed: ${messageOf(cause)}. If that lasts, run \`harness login ${harnessId}\`.`;
      throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
    }
  }
  return text();
}

async function renew(token: Token): Promise<void> {
  const { url, clientId, encoding } = ISSUERS[token.issuer];
  const parameters = { grant_type: 'refresh_token', client_id: clientId, ...token.parameters };
  const isJson = encoding === 'json';
  // Node's own fetch takes no notice of HTTPS_PROXY.
  const { EnvHttpProxyAgent, request } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const { statusCode, body } = await request(url, {
      dispatcher,
      method: 'POST',
      headers: {
        'content-type': isJson ? 'application/json' : 'application/x-www-form-urlencoded',
        'user-agent': 'harness-runtime',
      },
      body: isJson ? JSON.stringify(parameters) : String(new URLSearchParams(parameters)),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const { data } = RenewedSchema.safeParse(await body.json().catch(() => undefined));
    if (!data) throw new Error(`its vendor answered ${statusCode} and gave no token`);
    token.store(data);
  } finally {
    await dispatcher.destroy();
  }
}

/** A server and `harness run` may share a sign-in, and a refresh token that is sent twice can end it. */
async function withLock<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const lock = `${file}.renewing`;
  while (!(await takeLock(lock))) await sleep(LOCK_RETRY_MS);
  try {
    return await work();
  } finally {
    await rm(lock, { recursive: true, force: true });
  }
}

async function takeLock(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code !== 'EEXIST') {
      const message = `A sign-in is due for renewal, and its folder cannot be written (${code}). Let the server's user write to "logins" in the data directory.`;
      throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
    }
    const held = await stat(lock).catch(() => undefined);
    if (held && Date.now() - held.mtimeMs > STALE_LOCK_MS) await rm(lock, { recursive: true, force: true });
    return false;
  }
}
