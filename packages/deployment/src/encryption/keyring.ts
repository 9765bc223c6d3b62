import { hkdfSync } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { COLLECTIONS } from '../collections.ts';
import type { DeploymentOptions } from '../options.ts';
import { type Records, recordsOf } from '../records.ts';

const MIN_KEY_LENGTH = 32;

/**
 * The store's record of its key: that key's fingerprint. During a rotation, a space and the new key's fingerprint
 * follow. All is written under the last, and may be under either.
 */
export const KEY_RECORD = { collection: COLLECTIONS.encryption.name, id: 'check' };

export type KeyOptions = Pick<DeploymentOptions, 'encryptionKey' | 'newEncryptionKey'>;

export interface Key {
  text: string;
  forDocuments: Buffer;
  fingerprint: string;
}

export function keyOf(text: string): Key {
  const derived = (use: string, bytes: number): Buffer =>
    Buffer.from(hkdfSync('sha256', text, '', `harness-runtime ${use}`, bytes));
  return { text, forDocuments: derived('documents', 32), fingerprint: derived('check', 16).toString('hex') };
}

export function assertLongEnough({ encryptionKey, newEncryptionKey }: KeyOptions): void {
  const rule = `encryption key must be random text of at least ${MIN_KEY_LENGTH} characters.`;
  if (encryptionKey.length < MIN_KEY_LENGTH) throw new TypeError(`The ${rule}`);
  if (newEncryptionKey !== undefined && newEncryptionKey.length < MIN_KEY_LENGTH)
    throw new TypeError(`The new ${rule}`);
}

export function isRotating(record: string | undefined): boolean {
  return record?.includes(' ') ?? false;
}

/** The one or two keys that this process has. The store says which of them to write with, so that all nodes change at once. */
export class Keyring {
  readonly keys: readonly [Key, ...Key[]];
  readonly #records: Records<string>;

  constructor(store: Store, { encryptionKey, newEncryptionKey = encryptionKey }: KeyOptions) {
    const others = newEncryptionKey === encryptionKey ? [] : [keyOf(newEncryptionKey)];
    this.keys = [keyOf(encryptionKey), ...others];
    this.#records = recordsOf(store, COLLECTIONS.encryption);
  }

  readRecord(): Promise<string | undefined> {
    return this.#records.get(KEY_RECORD.id);
  }

  updateRecord(change: (record: string | undefined) => string): Promise<string> {
    return this.#records.update(KEY_RECORD.id, change);
  }

  /** By a fingerprint, or the beginning of one. */
  find(fingerprint: string): Key | undefined {
    return this.keys.find((key) => key.fingerprint.startsWith(fingerprint));
  }

  /** The key that the store had before the rotation, or has. */
  oldestKey(record: string | undefined): Key {
    return this.find(record?.split(' ')[0] ?? '') ?? this.keys[0];
  }

  /** `undefined` if this process lacks it. */
  writingKey(record: string | undefined): Key | undefined {
    return this.find(record?.split(' ').at(-1) ?? '');
  }

  /** The key to write with now. */
  async current(): Promise<Key> {
    const key = this.writingKey(await this.readRecord());
    if (!key) throw lacksNewKey();
    return key;
  }

  /** Refuses unless these keys open all that the store may hold. */
  assertOpens(record: string | undefined): void {
    if ((record ?? '').split(' ').every((fingerprint) => this.find(fingerprint))) return;
    throw new Error(
      isRotating(record)
        ? 'A change of the encryption key has begun, so this store needs both keys: the old one in HARNESS_ENCRYPTION_KEY or encryption.key, and the new one in HARNESS_NEW_ENCRYPTION_KEY or encryption.key.new. Give both, and run `harness rotate-key` to finish.'
        : 'The secrets in this store were encrypted with another key. Give it the encryption key that it had, which after `harness rotate-key` is the new one.',
    );
  }
}

/** As an outage of the store, so that work waits and does not fail. */
export function lacksNewKey(): ProtocolError {
  return new ProtocolError(
    'STORE_UNAVAILABLE',
    'The store has been given another encryption key, which this node lacks. Restart the node with the new key in HARNESS_NEW_ENCRYPTION_KEY.',
  );
}
