import { statSync } from 'node:fs';
import { MIGRATIONS, newerFormat } from '../migrations.ts';
import { Connection, isForWantOfRoom } from './connection.ts';

/** The version of the schema in a file, 0 for a new one. It only reads, and throws for a file that it must not use. */
export function schemaVersionOf(path: string): number {
  if (!statSync(path, { throwIfNoEntry: false })?.size) return 0;
  const version = readVersion(path);
  if (version <= MIGRATIONS.length) return version;
  throw newerFormat(path, version);
}

/** A full disk's usual error tells what a running server can still do, which is untrue of one that cannot start. */
export function assertHadRoom(path: string, cause: unknown): void {
  if (isForWantOfRoom((cause as Error).cause))
    throw new Error(`${path} cannot be opened, since its disk is full. Make room there, and try again.`, {
      cause,
    });
}

function readVersion(path: string): number {
  let connection: Connection | undefined;
  try {
    connection = new Connection(path, { readOnly: true });
    if (connection.exec('select count(*) from sqlite_schema') === 0) return 0;
    const version = connection.exec('select max(version) from schema_version');
    if (typeof version !== 'number') throw new Error('it has no version');
    return version;
  } catch (cause) {
    assertHadRoom(path, cause);
    throw new Error(
      `${path} cannot be read as a Harness Runtime database (${(cause as Error).message}). It was not changed. Move it away, or restore a backup.`,
      { cause },
    );
  } finally {
    connection?.close();
  }
}
