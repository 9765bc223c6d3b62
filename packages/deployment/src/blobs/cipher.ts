import { createCipheriv, createDecipheriv, type DecipherGCM, hkdfSync, randomBytes } from 'node:crypto';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Key } from '../encryption/keyring.ts';
import type { Bytes } from './blob-store.ts';

const CIPHER = 'aes-256-gcm';
/** Its header has the beginning of the key's fingerprint before the random bytes. That of format 1 has only those. */
const FORMAT = 2;
const FINGERPRINT_BYTES = 8;
const HEADER_BYTES = 33;
const TAG_BYTES = 16;

export class DamagedBlobError extends ProtocolError {
  constructor(name: string) {
    super(
      'INTERNAL_ERROR',
      `The blob ${name} is damaged, or was written under another encryption key. Give every node the same key, or restore the blob from a backup.`,
    );
  }
}

/** A blob is bound to its name. */
export async function* sealBlob(key: Key, name: string, content: Bytes): Bytes {
  const fingerprint = Buffer.from(key.fingerprint, 'hex').subarray(0, FINGERPRINT_BYTES);
  const header = Buffer.concat([Buffer.of(FORMAT), fingerprint, randomBytes(HEADER_BYTES)], HEADER_BYTES);
  const cipher = createCipheriv(CIPHER, ...secretsOf(key, header)).setAAD(Buffer.from(name));
  yield header;
  for await (const chunk of content) yield cipher.update(chunk);
  yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
}

/** The blob is known to be sound only once it has been read to its end without an error. */
export async function* unsealBlob(
  keyFor: (fingerprint: string | undefined) => Promise<Key | undefined>,
  name: string,
  content: Bytes,
): Bytes {
  let decipher: DecipherGCM | undefined;
  let held = Buffer.alloc(0);
  for await (const chunk of content) {
    held = Buffer.concat([held, chunk]);
    if (!decipher && held.length >= HEADER_BYTES) {
      const key = await keyFor(fingerprintIn(held));
      if (!key) break;
      const secrets = secretsOf(key, held.subarray(0, HEADER_BYTES));
      decipher = createDecipheriv(CIPHER, ...secrets, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(name));
      held = held.subarray(HEADER_BYTES);
    }
    if (!decipher || held.length <= TAG_BYTES) continue;
    yield decipher.update(held.subarray(0, -TAG_BYTES));
    held = held.subarray(-TAG_BYTES);
  }
  if (!decipher || !isAuthentic(decipher, held)) throw new DamagedBlobError(name);
}

/** Reads no further than the header. */
export async function namesKey(content: Bytes, { fingerprint }: Key): Promise<boolean> {
  let held = Buffer.alloc(0);
  for await (const chunk of content) {
    held = Buffer.concat([held, chunk]);
    if (held.length >= HEADER_BYTES)
      return fingerprintIn(held) === fingerprint.slice(0, 2 * FINGERPRINT_BYTES);
  }
  return false;
}

function fingerprintIn(header: Buffer): string | undefined {
  return header[0] === FORMAT ? header.toString('hex', 1, 1 + FINGERPRINT_BYTES) : undefined;
}

function secretsOf({ text }: Key, header: Buffer): [key: Buffer, nonce: Buffer] {
  const derived = Buffer.from(hkdfSync('sha256', text, header, 'harness-runtime blobs', 44));
  return [derived.subarray(0, 32), derived.subarray(32)];
}

function isAuthentic(decipher: DecipherGCM, tag: Buffer): boolean {
  try {
    decipher.setAuthTag(tag).final();
    return true;
  } catch {
    return false;
  }
}
