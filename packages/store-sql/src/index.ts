export { copySqliteToPostgres, openPostgresStore, type PostgresStoreOptions } from './postgres/open.ts';
export { backUpSqlite } from './sqlite/backup.ts';
export { openSqliteStore, type SqliteStoreOptions } from './sqlite/open.ts';
