export { backUpSqlite } from './sqlite/backup.ts';
export { openSqliteStore, type SqliteStoreOptions } from './sqlite/open.ts';
