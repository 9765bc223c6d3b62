import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MIGRATIONS } from '../migrations.ts';
import { backUpSqlite } from './backup.ts';
import { schemaVersionOf } from './inspect.ts';
import { openSqliteStore } from './open.ts';

/** Lends the path of this locked database in today's format. An older one is left as it is, and a copy is migrated. */
export async function inCurrentFormat<Result>(
  path: string,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  if (schemaVersionOf(path) === MIGRATIONS.length) return use(path);
  const folder = `${path}-upgraded`;
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  remove();
  mkdirSync(folder, { mode: 0o700 });
  try {
    const copy = join(folder, 'copy.db');
    await backUpSqlite(path, copy);
    await (await openSqliteStore({ path: copy })).close();
    return await use(copy);
  } finally {
    remove();
  }
}
