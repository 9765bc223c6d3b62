import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createMemoryStore, type Logger, type Store } from '@harness-runtime/core';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { DatabaseInUseError, lockDatabase } from '@harness-runtime/store-sql/internal';
import { override } from '@harness-runtime/util/internal';
import type { Settings } from './config/settings.ts';
import { DATABASE_FILE, STORE_FILE } from './defaults.ts';
import { UsageError } from './exit.ts';
import { isPostgresUrl, parsePostgres, STORE_VARIABLE, type StoreChoice } from './store-choice.ts';

export async function openStore(
  choice: StoreChoice,
  { dataDir, settings, logger }: { dataDir: string; settings: Settings; logger: Logger },
): Promise<Store> {
  const path = join(dataDir, DATABASE_FILE);
  const note = join(dataDir, STORE_FILE);
  if (choice.kind !== 'postgres') {
    if (choice.kind === 'memory') return createMemoryStore();
    const store = await openSqliteStore({ path, survives: settings.store?.survives });
    await rm(note, { force: true });
    return store;
  }
  if (existsSync(path)) {
    throw new UsageError(
      `${dataDir} holds a SQLite deployment, whose files a node on PostgreSQL would drop as its cache. Give the node a new directory with --data-dir. To bring the deployment along, run \`harness migrate\` first.`,
    );
  }
  const unlock = lockDataDir(dataDir);
  try {
    const store = await openPostgresStore({ url: choice.url, logger });
    await writeFile(note, `${choice.shown}\n`).catch(() => {});
    return override(store, { close: () => store.close().finally(unlock) });
  } catch (error) {
    unlock();
    throw error;
  }
}

/** The PostgreSQL database that this directory's last server used, or else that its next will, and what says so. */
export async function postgresOf(dataDir: string): Promise<{ shown: string; source: string } | undefined> {
  const note = join(dataDir, STORE_FILE);
  const shown = (await readFile(note, 'utf8').catch(() => '')).trim();
  if (shown) return { shown, source: note };
  const given = process.env[STORE_VARIABLE] ?? '';
  if (!isPostgresUrl(given)) return undefined;
  return { shown: parsePostgres(given, STORE_VARIABLE).shown, source: STORE_VARIABLE };
}

/** A second server would end the first one's harnesses as orphans. It is SQLite's lock, so either kind is kept out. */
function lockDataDir(dataDir: string): () => void {
  try {
    return lockDatabase(join(dataDir, DATABASE_FILE));
  } catch (cause) {
    if (!(cause instanceof DatabaseInUseError)) throw cause;
    throw new Error(
      `The data directory ${dataDir} is in use by another server. Give each node its own with --data-dir.`,
      { cause },
    );
  }
}
