import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { Connection } from './connection.ts';
import { schemaVersionOf } from './inspect.ts';

/**
 * Writes a copy of a database as it stood at one moment, while a server goes on using it. The copy appears whole or
 * not at all, and never replaces a file. It blocks the calling thread, so do not call it inside that server.
 */
export async function backUpSqlite(source: string, destination: string): Promise<void> {
  if (schemaVersionOf(source) === 0) throw new Error(`There is no database at ${source}.`);
  if (existsSync(destination)) throw new Error(`${destination} exists already. Choose another name.`);
  const partial = `${destination}.partial`;
  if (existsSync(partial))
    throw new Error(
      `${partial} is a backup that is under way, or was cut off. Delete it, or choose another name.`,
    );
  const file = openSync(partial, 'wx', 0o600);
  const connection = new Connection(source, { readOnly: true });
  try {
    await connection.run({ sql: 'vacuum into ?', parameters: [partial] });
    fsyncSync(file);
    renameSync(partial, destination);
  } finally {
    connection.close();
    closeSync(file);
    rmSync(partial, { force: true });
  }
}
