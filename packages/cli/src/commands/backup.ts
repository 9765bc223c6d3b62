import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { backUpSqlite } from '@harness-runtime/store-sql';
import { print } from '../connect.ts';
import { DATABASE_FILE, defaultDataDir } from '../defaults.ts';
import { EXIT, interruption, UsageError } from '../exit.ts';
import { postgresOf } from '../open-store.ts';
import { ADMIN_KEY, ENCRYPTION_KEY, NEW_ENCRYPTION_KEY } from '../secrets.ts';
import { copyDataFiles } from './backup-files.ts';

const NAMES_SHOWN = 20;
const KEYS = [ENCRYPTION_KEY.file, NEW_ENCRYPTION_KEY.file, ADMIN_KEY.file];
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

  const stopped = interruption();
  const partial = await mkdtemp(`${destination}.partial-`);
  stopped.addEventListener('abort', () => abandon(partial));
  if (stopped.aborted) abandon(partial);
  let omitted: string[] = [];
  try {
    const keys = options.databaseOnly ? [] : keysIn(dataDir);
    // The database goes first, so that the files are at least as new as the log that tells of them.
    await backUpSqlite(join(dataDir, DATABASE_FILE), join(partial, DATABASE_FILE));
    if (!options.databaseOnly) {
      if (!isDeepStrictEqual(keysIn(dataDir), keys))
        throw new Error('The keys changed while the database was being copied. Run the same command again.');
      omitted = await copyDataFiles(dataDir, FOLDERS, partial);
    }
    finish(partial, destination, keys);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  print(
    options,
    { directory: destination, databaseOnly: options.databaseOnly ?? false, omitted },
    `Backed up to ${destination}. To restore, serve with that directory as --data-dir.`,
  );
  if (omitted.length > 0) {
    const names = omitted.slice(0, NAMES_SHOWN).map((path) => `\n  ${JSON.stringify(path.slice(0, 200))}`);
    console.error(
      `The backup lacks ${omitted.length} of the agents' paths, which are unreadable, nested too deep or almost all holes. --json lists all of them.${names.join('')}`,
    );
  }
  if (options.databaseOnly)
    console.error(
      `Keep the encryption key too (${ENCRYPTION_KEY.file}): a database that holds secrets does not open without it.`,
    );
}

type KeyFile = { name: string; content: Buffer };

function keysIn(dataDir: string): KeyFile[] {
  const names = KEYS.filter((name) => existsSync(join(dataDir, name)));
  return names.map((name) => ({ name, content: readFileSync(join(dataDir, name)) }));
}

/** The keys come last, so that not even `kill -9` leaves one in an unfinished copy. No other signal is heard meanwhile. */
function finish(partial: string, destination: string, keys: KeyFile[]): void {
  renameSync(partial, destination);
  try {
    for (const { name, content } of keys) writeFileSync(join(destination, name), content, { mode: 0o600 });
  } catch (error) {
    rmSync(destination, { recursive: true, force: true });
    throw error;
  }
}

/** It never yields, so the copying gets no further. A write that was under way may need a second try. */
function abandon(partial: string): void {
  if (!existsSync(partial)) return;
  rmSync(partial, { recursive: true, force: true, maxRetries: 5 });
  process.exit(EXIT.cancelled);
}
