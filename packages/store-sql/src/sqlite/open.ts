import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Store } from '@harness-runtime/core';
import { DummyDriver, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import type { Database } from '../database.ts';
import { MIGRATIONS, migrate } from '../migrations.ts';
import { createSqlStore } from '../sql-store.ts';
import { Checkpointer, canCheckpointConcurrently } from './checkpointer.ts';
import { Connection } from './connection.ts';
import { beginErasing, noteClean } from './erase.ts';
import { assertHadRoom, schemaVersionOf } from './inspect.ts';
import { lockDatabase } from './lock.ts';
import { createReportThreads } from './report-threads.ts';
import { Reserve } from './reserve.ts';
import { search } from './search.ts';
import { createWrites } from './writes.ts';

export interface SqliteStoreOptions {
  /** The database file, on a local disk. It and its folder are made if they are missing. */
  path: string;
  /**
   * What every commit survives. With `process-crash`, the default, a power cut can take back the last five seconds or so.
   * `power-loss` waits for the disk at each commit.
   */
  survives?: 'process-crash' | 'power-loss' | undefined;
}

/** Rejects, and leaves the file as it is, when it is in use, is not ours, or comes from a newer version. */
export async function openSqliteStore({
  path: given,
  survives = 'process-crash',
}: SqliteStoreOptions): Promise<Store> {
  const path = resolve(given);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const unlock = lockDatabase(path);
  let database: Database | undefined;
  try {
    new Reserve(path).freeForOpening();
    const version = schemaVersionOf(path);
    // SQLite gives its other files the permissions of this one.
    if (!existsSync(path)) writeFileSync(path, '', { mode: 0o600 });
    database = openDatabase(path, survives, unlock);
    await migrate(database, version);
    if (version > 0 && version < MIGRATIONS.length) await database.eraseDeleted?.();
    return createSqlStore(database);
  } catch (error) {
    await database?.close();
    unlock();
    assertHadRoom(path, error);
    throw error;
  }
}

export function openDatabase(
  path: string,
  survives: SqliteStoreOptions['survives'],
  onClose: () => void,
): Database {
  const writer = new Connection(path, { readOnly: false });
  writer.exec('pragma journal_mode = wal');
  writer.exec(`pragma synchronous = ${survives === 'process-crash' ? 'normal' : 'full'}`);
  writer.exec(`pragma fullfsync = ${survives !== 'process-crash'}`);
  writer.exec(`pragma journal_size_limit = ${2 ** 27}`);
  const mustScan = beginErasing(writer);
  // A connection of its own, so that no read sees a transaction that is still open.
  const reader = new Connection(path, { readOnly: true });
  const reports = createReportThreads(path);
  const checkpointer = new Checkpointer({
    path,
    mustScan,
    isConcurrent: canCheckpointConcurrently(String(writer.exec('select sqlite_version()'))),
    onFailure: () => writer.exec('pragma wal_autocheckpoint = 1000'),
  });
  writer.exec('pragma wal_autocheckpoint = 0');
  if (mustScan) void checkpointer.erase();
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    await reports.close();
    if (await checkpointer.stop()) noteClean(writer);
    reader.close();
    writer.close();
    await checkpointer.close();
    onClose();
  }

  return {
    builder: new Kysely({
      dialect: {
        createAdapter: () => new SqliteAdapter(),
        createDriver: () => new DummyDriver(),
        createIntrospector: (builder) => new SqliteIntrospector(builder),
        createQueryCompiler: () => new SqliteQueryCompiler(),
      },
    }),
    search,
    withKey: (table, name, generated) =>
      table.addColumn(name, 'integer', (column) =>
        generated ? column.primaryKey().autoIncrement() : column.primaryKey(),
      ),
    rows: (query) => reader.rows(query),
    rowsWithin: (query, columns, maxLength) => reader.rowsWithin(query, columns, maxLength),
    reportRows: reports.reportRows,
    ...createWrites(writer, checkpointer, new Reserve(path)),
    eraseDeleted: () => checkpointer.erase(),
    eraseReplacedDocuments: () => checkpointer.erase().then(() => !checkpointer.mustErase),
    close: () => (closing ??= close()),
  };
}
