import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { systemCodeOf, UsageError } from './exit.ts';

/** A secret of the server: from a variable, or else from a file in the data directory. */
interface SecretKind {
  name: string;
  variable: string;
  file: string;
}

export const ADMIN_KEY: SecretKind = { name: 'admin key', variable: 'HARNESS_ADMIN_KEY', file: 'admin.key' };
export const ENCRYPTION_KEY: SecretKind = {
  name: 'encryption key',
  variable: 'HARNESS_ENCRYPTION_KEY',
  file: 'encryption.key',
};

/** Present from before `harness rotate-key` until that has finished. */
export const NEW_ENCRYPTION_KEY: SecretKind = {
  name: 'new encryption key',
  variable: 'HARNESS_NEW_ENCRYPTION_KEY',
  file: 'encryption.key.new',
};

export interface Secret {
  value: string;
  /** The variable or the file that holds it. */
  source: string;
}

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

export async function findOrCreateSecret(kind: SecretKind, dataDir: string): Promise<Secret> {
  const found = await findSecret(kind, dataDir);
  if (found) return found;
  // Flushed, or a power loss could leave what it encrypts and take the key.
  await writeFile(join(dataDir, kind.file), `${newSecret()}\n`, {
    flag: 'wx',
    mode: 0o600,
    flush: true,
  }).catch((error) => {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
  });
  return readSecret(kind, join(dataDir, kind.file));
}

/** For a key that all nodes share, where one that was made up here would differ from the others'. */
export async function requireSecret(kind: SecretKind, dataDir: string): Promise<Secret> {
  const found = await findSecret(kind, dataDir);
  if (found) return found;
  throw new UsageError(
    `Every node needs the same ${kind.name}, so none is made here. Set ${kind.variable}, or put it in ${join(dataDir, kind.file)}. For a new deployment, make one with: openssl rand -hex 32`,
  );
}

export async function findSecret(kind: SecretKind, dataDir: string): Promise<Secret | undefined> {
  const given = process.env[kind.variable];
  if (given) return checked(kind, given, kind.variable);
  const file = join(dataDir, kind.file);
  return existsSync(file) ? readSecret(kind, file) : undefined;
}

async function readSecret(kind: SecretKind, file: string): Promise<Secret> {
  return checked(kind, await readFile(file, 'utf8'), file);
}

function checked({ name }: SecretKind, text: string, source: string): Secret {
  const value = text.trim();
  if (/^[!-~]+$/.test(value)) return { value, source };
  throw new UsageError(
    `The ${name} in ${source} must be one word of ASCII letters, digits and punctuation. Change it, or remove it to have one made.`,
  );
}
