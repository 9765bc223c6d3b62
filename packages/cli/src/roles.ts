import type { Settings } from './config/settings.ts';
import { UsageError } from './exit.ts';
import { STORE_VARIABLE, type StoreChoice } from './store-choice.ts';

export type Role = 'all' | 'api' | 'worker';

/** Refuses a role or a setting that this store cannot honour. */
export function checkFit(role: Role, { kind }: StoreChoice, { store, blobs, file }: Settings): void {
  const usePostgres = `Give --store a postgres:// URL, or set ${STORE_VARIABLE}`;
  if (role !== 'all' && kind !== 'postgres') {
    throw new UsageError(
      `--role ${role} needs a store that nodes share, which ${kind} is not. ${usePostgres}, or drop --role.`,
    );
  }
  if (store?.survives && kind === 'memory')
    throw new UsageError(`--store memory survives nothing, so it cannot honour store.survives in ${file}.`);
  if (store?.survives && kind === 'postgres') {
    throw new UsageError(
      `store.survives in ${file} is for SQLite. Remove it: PostgreSQL's own fsync and synchronous_commit decide what a commit survives.`,
    );
  }
  if (blobs && kind !== 'postgres') {
    throw new UsageError(
      `blobs in ${file} is for PostgreSQL, and --store ${kind} keeps files in the data directory. ${usePostgres}, or remove blobs.`,
    );
  }
  if (!blobs && role !== 'all') {
    throw new UsageError(
      `--role ${role} needs a place for files that every node reaches. Set blobs.s3 or blobs.directory in ${file ?? 'a config file'}.`,
    );
  }
}
