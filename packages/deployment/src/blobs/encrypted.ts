import { createCipheriv, createDecipheriv, type DecipherGCM, hkdfSync, randomBytes } from 'node:crypto';
import { ProtocolError } from '@harness-runtime/protocol';
import type { BlobStore, Bytes } from './blob-store.ts';

const CIPHER = 'aes-256-gcm';
const FORMAT = 1;
const HEADER_BYTES = 33;
const TAG_BYTES = 16;

/** A blob is bound to its key. It is known to be sound only once it has been read to its end without an error. */
export function encrypted(blobs: BlobStore, encryptionKey: string): BlobStore {
  function secretsOf(header: Buffer): [key: Buffer, nonce: Buffer] {
    const derived = Buffer.from(hkdfSync('sha256', encryptionKey, header, 'harness-runtime blobs', 44));
    return [derived.subarray(0, 32), derived.subarray(32)];
  }

  async function* seal(key: string, content: Bytes): Bytes {
    const header = Buffer.concat([Buffer.of(FORMAT), randomBytes(HEADER_BYTES - 1)]);
    const cipher = createCipheriv(CIPHER, ...secretsOf(header)).setAAD(Buffer.from(key));
    yield header;
    for await (const chunk of content) yield cipher.update(chunk);
    yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
  }

  async function* unseal(key: string, content: Bytes): Bytes {
    let decipher: DecipherGCM | undefined;
    let held = Buffer.alloc(0);
    for await (const chunk of content) {
      held = Buffer.concat([held, chunk]);
      if (!decipher && held.length >= HEADER_BYTES) {
        const secrets = secretsOf(held.subarray(0, HEADER_BYTES));
        decipher = createDecipheriv(CIPHER, ...secrets, { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(key));
        held = held.subarray(HEADER_BYTES);
      }
      if (!decipher || held.length <= TAG_BYTES) continue;
      yield decipher.update(held.subarray(0, -TAG_BYTES));
      held = held.subarray(-TAG_BYTES);
    }
    if (!decipher || !isAuthentic(decipher, held)) {
      throw new ProtocolError(
        'INTERNAL_ERROR',
        `The blob ${key} is damaged, or was written under another encryption key. Give every node the same key, or restore the blob from a backup.`,
      );
    }
  }

  return {
    ...blobs,
    put: (key, content) => blobs.put(key, seal(key, content)),
    async get(key) {
      const content = await blobs.get(key);
      return content && unseal(key, content);
    },
  };
}

function isAuthentic(decipher: DecipherGCM, tag: Buffer): boolean {
  try {
    decipher.setAuthTag(tag).final();
    return true;
  } catch {
    return false;
  }
}
