import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Store } from '@harness-runtime/core';
import {
  NodesLackKeyError,
  type Rotation,
  type RotationOptions,
  rotateKey,
} from '@harness-runtime/deployment/internal';
import { openPostgresStore, openSqliteStore } from '@harness-runtime/store-sql';
import { DatabaseInUseError } from '@harness-runtime/store-sql/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { loadSettings } from '../config/settings.ts';
import { print } from '../connect.ts';
import { DATABASE_FILE, defaultDataDir } from '../defaults.ts';
import { UsageError } from '../exit.ts';
import { flushFile, replaceKey, saveNewKey } from '../key-files.ts';
import { createLogger } from '../log.ts';
import { ENCRYPTION_KEY, findSecret, NEW_ENCRYPTION_KEY, newSecret, type Secret } from '../secrets.ts';
import { parseStore, STORE_VARIABLE, type StoreChoice } from '../store-choice.ts';

const PROGRESS_MS = 2000;
const NAMES_SHOWN = 20;

export interface RotateKeyOptions {
  store: string;
  dataDir?: string;
  config?: string;
  json?: boolean;
}

export async function rotate(options: RotateKeyOptions): Promise<void> {
  const choice = parseStore(options.store);
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const blobs = choice.kind === 'postgres' ? (await loadSettings(options.config, dataDir)).blobs : undefined;
  // First, so that on SQLite its lock also keeps a server and a second rotation from the key files.
  const store = await openForRotation(choice, dataDir);
  try {
    const { old, next, isMade } = await findKeys(dataDir);
    let hasBegun = false;
    const rotation = await rotateKey({
      store,
      dataDir,
      blobs,
      encryptionKey: old.value,
      newEncryptionKey: next.value,
      async beforeWriting() {
        if (isMade) await saveNewKey(next.source, next.value, old.source);
        if (next.source !== NEW_ENCRYPTION_KEY.variable) await flushFile(next.source);
        hasBegun = true;
        console.error(`Changing the encryption key to the one in ${next.source}.`);
      },
      onProgress: showProgress(),
    }).catch((cause) => Promise.reject(hasBegun ? withRemedy(cause, next) : cause));

    const areFiles = old.source !== ENCRYPTION_KEY.variable && next.source !== NEW_ENCRYPTION_KEY.variable;
    const places = areFiles
      ? { key: old.source, oldKey: await replaceKey(old.source, next.source) }
      : { key: next.source, oldKey: old.source };
    const lines = [
      ...describe(rotation, choice),
      `The new key is in ${places.key}. Keep a copy of it.`,
      `Backups from before now need the old key, which is in ${places.oldKey}. Keep it for as long as you keep them.`,
      ...(areFiles && choice.kind === 'sqlite'
        ? []
        : [
            `From its next start, give ${areFiles ? 'each other' : 'each'} server the new key as ${ENCRYPTION_KEY.variable}, and no ${NEW_ENCRYPTION_KEY.variable}.`,
          ]),
    ];
    print(options, { ...rotation, keyIn: places.key, oldKeyIn: places.oldKey }, lines.join('\n'));
  } finally {
    await store.close();
  }
}

async function openForRotation(choice: StoreChoice, dataDir: string): Promise<Store> {
  if (choice.kind === 'postgres') return openPostgresStore({ url: choice.url, logger: createLogger() });
  if (choice.kind === 'memory')
    throw new UsageError('A store in memory keeps nothing, so it has no key to change.');
  const path = join(dataDir, DATABASE_FILE);
  if (!existsSync(path)) {
    throw new UsageError(
      `There is no database in ${dataDir}. Name the server's directory with --data-dir, or its PostgreSQL database in ${STORE_VARIABLE}.`,
    );
  }
  // The key file changes last, and no power loss may then take back what was written before.
  return openSqliteStore({ path, survives: 'power-loss' }).catch((cause) => {
    if (!(cause instanceof DatabaseInUseError)) throw cause;
    throw new Error(`${path} is in use. Stop the server, run this command again, and then start it.`, {
      cause,
    });
  });
}

/** A key is made only beside one that is in a file. Nobody would find it there who keeps keys elsewhere. */
async function findKeys(dataDir: string): Promise<{ old: Secret; next: Secret; isMade: boolean }> {
  const old = await findSecret(ENCRYPTION_KEY, dataDir);
  const next = await findSecret(NEW_ENCRYPTION_KEY, dataDir);
  const remedy = `Put a new key in ${NEW_ENCRYPTION_KEY.variable}, and keep a copy. Make one with: openssl rand -hex 32`;
  if (!old)
    throw new UsageError(
      `The server's encryption key is not in ${dataDir}. Give it in ${ENCRYPTION_KEY.variable}.`,
    );
  if (next?.value === old.value)
    throw new UsageError(`The key in ${next.source} is the same as the one in ${old.source}. ${remedy}`);
  if (next) return { old, next, isMade: false };
  if (old.source === ENCRYPTION_KEY.variable)
    throw new UsageError(`The key comes from ${old.source}, so none is made here. ${remedy}`);
  return { old, next: { value: newSecret(), source: join(dataDir, NEW_ENCRYPTION_KEY.file) }, isMade: true };
}

function withRemedy(cause: unknown, next: Secret): Error {
  const remedy =
    cause instanceof NodesLackKeyError
      ? `The store is unchanged. Restart each with the key from ${next.source} as ${NEW_ENCRYPTION_KEY.variable}, beside its old key, and run this command again. A node that was killed counts as running for a minute.`
      : 'Nothing is lost, and a server that has both keys works meanwhile. Put that right, and run the same command again.';
  return new Error(`${messageOf(cause)}\n${remedy}`, { cause });
}

function showProgress(): NonNullable<RotationOptions['onProgress']> {
  let shownAt = performance.now();
  return (part, { done, total }) => {
    if (done > 1 && performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    console.error(`Checked ${part}: ${done}${total === undefined ? '' : ` of ${total}`}`);
  };
}

function describe(rotation: Rotation | undefined, { kind }: StoreChoice): string[] {
  if (!rotation) return ['Everything was under the new key already.'];
  const { documents, blobs, isErased } = rotation;
  const damaged = [...documents.damaged, ...blobs.damaged];
  const isShared = kind === 'postgres';
  return [
    `Everything is under the new key. Encrypted again: documents ${documents.rewritten}${isShared ? `, blobs ${blobs.rewritten}` : ''}.`,
    ...(damaged.length > 0
      ? [
          `But ${damaged.length} opened under neither key, so they were damaged before and are left as they were. --json lists all of them.`,
          ...damaged.slice(0, NAMES_SHOWN).map((name) => `  ${name}`),
        ]
      : []),
    ...(isErased
      ? []
      : [
          "The old ciphertext could not be erased from the database's files yet. A running server does that, or logs why it cannot.",
        ]),
    ...(isShared ? ["PostgreSQL's write-ahead log has old ciphertext until it reuses those files."] : []),
  ];
}
