import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ADMIN_KEY_FILE } from './defaults.ts';
import { systemCodeOf, UsageError } from './exit.ts';

export interface AdminKey {
  secret: string;
  /** The variable or the file that holds it. */
  source: string;
}

export async function findOrCreateAdminKey(dataDir: string): Promise<AdminKey> {
  if (process.env.HARNESS_ADMIN_KEY) return checked(process.env.HARNESS_ADMIN_KEY, 'HARNESS_ADMIN_KEY');
  const file = join(dataDir, ADMIN_KEY_FILE);
  try {
    await writeFile(file, `${randomBytes(32).toString('base64url')}\n`, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
  }
  return checked(await readFile(file, 'utf8'), file);
}

export async function findAdminKey(dataDir: string): Promise<string | undefined> {
  if (process.env.HARNESS_ADMIN_KEY)
    return checked(process.env.HARNESS_ADMIN_KEY, 'HARNESS_ADMIN_KEY').secret;
  const file = join(dataDir, ADMIN_KEY_FILE);
  return existsSync(file) ? checked(await readFile(file, 'utf8'), file).secret : undefined;
}

function checked(text: string, source: string): AdminKey {
  const secret = text.trim();
  if (/^[!-~]+$/.test(secret)) return { secret, source };
  throw new UsageError(
    `The admin key in ${source} must be one word of ASCII letters, digits and punctuation. Change it, or remove it to have one made.`,
  );
}
