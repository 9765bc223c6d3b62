import { existsSync } from 'node:fs';
import {
  chmod,
  copyFile,
  lstat,
  mkdir,
  mkdtemp,
  readdir,
  readlink,
  realpath,
  rename,
  rm,
  symlink,
} from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { backUpSqlite } from '@harness-runtime/store-sql';
import { print } from '../connect.ts';
import { DATABASE_FILE, defaultDataDir } from '../defaults.ts';
import { systemCodeOf, UsageError } from '../exit.ts';
import { postgresOf } from '../open-store.ts';
import { ADMIN_KEY, ENCRYPTION_KEY } from '../secrets.ts';

const FOLDERS = ['conversations', 'uploads'];

export async function backup(
  given: string,
  options: { dataDir?: string; databaseOnly?: true; json?: boolean },
): Promise<void> {
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const destination = resolve(given);
  const postgres = await postgresOf(dataDir);
  if (postgres) {
    throw new UsageError(
      `This deployment is on PostgreSQL (${postgres.shown}, says ${postgres.source}), so its data directory is no backup of it. Dump the database with pg_dump, then copy the blob directory or bucket, and keep the encryption key.`,
    );
  }
  if (!existsSync(join(dataDir, DATABASE_FILE))) {
    throw new UsageError(`There is no database in ${dataDir}. Name the server's directory with --data-dir.`);
  }
  if (existsSync(destination)) throw new UsageError(`${destination} exists already. Name a new directory.`);
  await mkdir(dirname(destination), { recursive: true });
  const [parent, realDataDir] = await Promise.all([realpath(dirname(destination)), realpath(dataDir)]);
  if (FOLDERS.some((folder) => (parent + sep).startsWith(join(realDataDir, folder, sep)))) {
    throw new UsageError(`${destination} lies among the files to copy. Name a directory elsewhere.`);
  }

  const partial = await mkdtemp(join(dirname(destination), `.${basename(destination)}.partial-`));
  try {
    // The database goes first, so that the files are at least as new as the log that tells of them.
    await backUpSqlite(join(dataDir, DATABASE_FILE), join(partial, DATABASE_FILE));
    for (const name of options.databaseOnly ? [] : [ADMIN_KEY.file, ENCRYPTION_KEY.file, ...FOLDERS]) {
      await copyLiveTree(Buffer.from(join(dataDir, name)), Buffer.from(join(partial, name)));
    }
    await rename(partial, destination);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  print(
    options,
    { directory: destination, databaseOnly: options.databaseOnly ?? false },
    `Backed up to ${destination}. To restore, serve with that directory as --data-dir.`,
  );
  if (options.databaseOnly)
    console.error(
      `Keep the encryption key too (${ENCRYPTION_KEY.file}): a database that holds secrets does not open without it.`,
    );
}

/**
 * Agents are at work in it, so a file that vanishes is passed over. Links are copied and never followed,
 * and names are bytes, since not every name is UTF-8.
 */
async function copyLiveTree(from: Buffer, to: Buffer): Promise<void> {
  try {
    const entry = await lstat(from);
    if (entry.isSymbolicLink()) await symlink(await readlink(from, 'buffer'), to);
    else if (entry.isFile()) await copyFile(from, to);
    else if (entry.isDirectory()) {
      await mkdir(to, { mode: 0o700 });
      for (const name of await readdir(from, 'buffer')) {
        const inside = (folder: Buffer): Buffer => Buffer.concat([folder, Buffer.from(sep), name]);
        await copyLiveTree(inside(from), inside(to));
      }
      await chmod(to, entry.mode | 0o700);
    }
  } catch (error) {
    if (systemCodeOf(error) !== 'ENOENT') throw error;
  }
}
