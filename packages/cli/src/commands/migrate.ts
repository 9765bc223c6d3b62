import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { BlobOptions } from '@harness-runtime/deployment';
import { exportFiles } from '@harness-runtime/deployment/internal';
import { copySqliteToPostgres, openPostgresStore } from '@harness-runtime/store-sql';
import { lockDatabase } from '@harness-runtime/store-sql/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { describeBlobs } from '../config/blobs.ts';
import { loadSettings } from '../config/settings.ts';
import { print } from '../connect.ts';
import { DATABASE_FILE, defaultDataDir } from '../defaults.ts';
import { UsageError } from '../exit.ts';
import { createLogger } from '../log.ts';
import { checkFit } from '../roles.ts';
import { ADMIN_KEY, ENCRYPTION_KEY, findSecret, NEW_ENCRYPTION_KEY, type Secret } from '../secrets.ts';
import { parsePostgres, STORE_VARIABLE } from '../store-choice.ts';

export interface MigrateOptions {
  to: string;
  dataDir?: string;
  config?: string;
  json?: boolean;
}

export async function migrate(options: MigrateOptions): Promise<void> {
  const target = parsePostgres(options.to, `--to (or ${STORE_VARIABLE})`);
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const path = join(dataDir, DATABASE_FILE);
  if (!existsSync(path))
    throw new UsageError(`There is no database in ${dataDir}. Name the server's directory with --data-dir.`);
  const settings = await loadSettings(options.config, dataDir);
  const { blobs } = settings;
  checkFit('all', target, settings);
  if (!blobs) {
    throw new UsageError(
      `The files need a place that every node reaches. Set blobs.s3 or blobs.directory in ${settings.file ?? 'a config file'}.`,
    );
  }
  const adminKey = await findSecret(ADMIN_KEY, dataDir);
  const encryptionKey = await encryptionKeyOf(dataDir);

  const rows = await copySqliteToPostgres({ path, url: target.url });
  const files = await copyFiles(target.url, { dataDir, blobs, encryptionKey: encryptionKey.value }).catch(
    (cause) => {
      throw new Error(
        `${messageOf(cause)}\nThe records were copied, but not all the files, so start no node yet. Put that right, and run the same command again.`,
        { cause },
      );
    },
  );

  const counts = (of: object): string =>
    Object.entries(of)
      .map(([name, count]) => `${name} ${count}`)
      .join(', ');
  const lines = [
    `Copied rows to ${target.shown}: ${counts(rows)}`,
    `Copied files to ${describeBlobs(blobs)}: ${counts(files)}`,
    `${dataDir} is unchanged. Do not serve it as well, or its pending work runs twice.`,
    '',
    'Next, start each node with `harness serve` on a new data directory, with:',
    `  this config file, and ${STORE_VARIABLE} set to the database`,
    `  the same encryption key (now in ${encryptionKey.source}), as ${ENCRYPTION_KEY.variable}`,
    `  the same admin key${adminKey ? ` (now in ${adminKey.source})` : ''}, as ${ADMIN_KEY.variable}`,
    'Harness sign-ins belong to one machine: run `harness login` on each worker that needs one.',
  ];
  print(options, { store: target.shown, blobs: describeBlobs(blobs), rows, files }, lines.join('\n'));
}

/** The files are stored under it, so one that was set for the new nodes must not pass for the old server's. */
async function encryptionKeyOf(dataDir: string): Promise<Secret> {
  const { variable, file } = ENCRYPTION_KEY;
  const next = await findSecret(NEW_ENCRYPTION_KEY, dataDir);
  if (next) {
    throw new UsageError(
      `There is a new encryption key in ${next.source}. First finish \`harness rotate-key\`, and keep only the new key.`,
    );
  }
  const key = await findSecret(ENCRYPTION_KEY, dataDir);
  if (!key) throw new UsageError(`The server's encryption key is not in ${dataDir}. Give it in ${variable}.`);
  const kept = await readFile(join(dataDir, file), 'utf8').catch(() => key.value);
  if (kept.trim() === key.value) return key;
  throw new UsageError(
    `${variable} differs from ${join(dataDir, file)}. The deployment must keep its key: unset the variable or, if the server used it, move the file away.`,
  );
}

async function copyFiles(
  url: string,
  options: { dataDir: string; blobs: BlobOptions; encryptionKey: string },
): ReturnType<typeof exportFiles> {
  const unlock = lockDatabase(join(options.dataDir, DATABASE_FILE));
  const logger = createLogger();
  try {
    const store = await openPostgresStore({ url, logger });
    return await exportFiles({ ...options, store, logger }).finally(() => store.close());
  } finally {
    unlock();
  }
}
