import { type OpenBlobsOptions, openBlobs } from '../blobs/open.ts';
import { openCatalogue } from '../environments/cache/catalogue.ts';
import { nodesWithout } from './key-holders.ts';
import { assertLongEnough, Keyring, keyOf } from './keyring.ts';
import { rotateBlobs } from './rotate-blobs.ts';
import { rotateDocuments } from './rotate-documents.ts';
import type { Progress, Tally } from './tally.ts';

export interface RotationOptions extends OpenBlobsOptions {
  newEncryptionKey: string;
  /** Awaited once the keys are known to be right, and before anything is written. */
  beforeWriting?(): Promise<void>;
  onProgress?(part: 'documents' | 'blobs', progress: Progress): void;
}

export interface Rotation {
  documents: Tally;
  blobs: Tally;
  /** Whether the old ciphertext has left the database's files. If not, a running server removes it later. */
  isErased: boolean;
}

/** Refused before anything has changed, because these running nodes would have been put out of work. */
export class NodesLackKeyError extends Error {
  constructor(names: string[]) {
    super(`These running nodes lack the new key: ${names.join(', ')}.`);
  }
}

/**
 * Puts all that is under the old key under the new one, while nodes that have both go on serving. It can be cut off
 * at any point and called again. Gives `undefined` if the store had only the new key already.
 */
export async function rotateKey(options: RotationOptions): Promise<Rotation | undefined> {
  const { store, onProgress } = options;
  const { allDocuments } = store;
  if (!allDocuments) throw new TypeError('Only a SQLite or PostgreSQL store can change its key.');
  assertLongEnough(options);
  const keyring = new Keyring(store, options);
  const [from, to] = [keyring.keys[0], keyOf(options.newEncryptionKey)];
  const during = `${from.fingerprint} ${to.fingerprint}`;
  const recorded = await keyring.readRecord();
  keyring.assertOpens(recorded);
  if (recorded === to.fingerprint) return undefined;
  if (recorded === undefined && store.cluster)
    throw new Error('No server has used this database, so it has no key to change.');
  if (![undefined, from.fingerprint, during].includes(recorded))
    throw new Error('The change of key that has begun goes the other way. Swap the two keys.');
  const blobs = store.cluster && (await openBlobs(options));
  await options.beforeWriting?.();
  const lacking = recorded === during ? [] : await nodesWithout(store, to);
  if (lacking.length > 0) throw new NodesLackKeyError(lacking);

  async function moveRecord(before: string | undefined, after: string): Promise<void> {
    const record = await keyring.updateRecord((now) => (now === before ? after : (now ?? after)));
    if (record !== after) throw new Error('Another rotation has changed the key meanwhile.');
  }

  // Once this has committed, no document is written with the old key, and a node redoes a blob that was under way.
  await moveRecord(recorded, during);
  const documents = await rotateDocuments(store, allDocuments, { from, to }, (progress) =>
    onProgress?.('documents', progress),
  );
  // The digests that name the results of setup are keyed, so nothing would find them again.
  const catalogue = openCatalogue(store);
  for (const { tenant } of await Array.fromAsync(catalogue.all()))
    await catalogue.update(tenant, 0, (current) => ({ ...current, results: [] }));
  const rewritten = blobs
    ? await rotateBlobs(store, blobs, to, (progress) => onProgress?.('blobs', progress))
    : { rewritten: 0, damaged: [] };
  const isErased = await allDocuments.eraseReplaced();
  await moveRecord(during, to.fingerprint);
  return { documents, blobs: rewritten, isErased };
}
