import { resolve } from 'node:path';
import type { Logger, Store } from '@harness-runtime/core';

export interface PostgresStoreOptions {
  /** `postgres://user:password@host:5432/database`. The database must exist; its tables are made if they are missing. */
  url: string;
  /** Hears of lost connections. */
  logger?: Logger | undefined;
}

/** One node's store. Rejects when the database cannot be reached, is not ours, or comes from a newer version. */
export async function openPostgresStore({ url, logger }: PostgresStoreOptions): Promise<Store> {
  // Loaded on demand, so that a server on SQLite does not pay for the driver.
  const { openStore } = await import('./store.ts');
  return openStore(url, logger);
}

/**
 * Copies every row of a SQLite store into an empty PostgreSQL database, or none, and gives the number in each table.
 * Cursors stay valid, and unfinished executions are queued. It refuses while a server uses the file. Repeating a
 * finished copy changes nothing and gives the same numbers, until either side has been used.
 */
export async function copySqliteToPostgres({
  path,
  url,
}: {
  path: string;
  url: string;
}): Promise<Record<string, number>> {
  const { copy } = await import('./copy.ts');
  return copy(resolve(path), url);
}
