import { ProtocolError } from '@harness-runtime/protocol';
import { hasSystemCode } from '../disk.ts';
import type { BlobStore, Bytes } from './blob-store.ts';
import { retrying } from './retrying.ts';

const KEY = /^[\w-]+(\/[\w-][\w.-]*)*$/;
const RETRY_DELAYS_MS = [50, 250];

/** Checks each key, repeats a call that can be repeated, and makes each failure of the store `STORE_UNAVAILABLE`. */
export function guarded(blobs: BlobStore): BlobStore {
  async function repeating<Result>(key: string, call: (key: string) => Promise<Result>): Promise<Result> {
    checkKey(key);
    const mayPass = (error: unknown): boolean => !hasSystemCode(error, 'ETIMEDOUT');
    return retrying(() => call(key), RETRY_DELAYS_MS, mayPass).catch((cause) =>
      Promise.reject(unavailable(cause)),
    );
  }

  return {
    list: (folder) => repeating(folder, blobs.list),
    sizeOf: (folder) => repeating(folder, blobs.sizeOf),
    remove: (key) => repeating(key, blobs.remove),
    removeFolder: (folder) => repeating(folder, blobs.removeFolder),
    async get(key) {
      const content = await repeating(key, blobs.get);
      return content && failingAs(content, unavailable);
    },
    async put(key, content) {
      checkKey(key);
      let ownFailure: unknown;
      const watched = failingAs(content, (error) => {
        ownFailure = error;
        return error;
      });
      await blobs.put(key, watched).catch((cause) => Promise.reject(ownFailure ?? unavailable(cause)));
    },
  };
}

async function* failingAs(content: Bytes, translate: (error: unknown) => unknown): Bytes {
  let isReading = true;
  try {
    for await (const chunk of content) {
      isReading = false;
      yield chunk;
      isReading = true;
    }
  } catch (error) {
    // A stream that is destroyed throws its reader's error in at the `yield`.
    throw isReading ? translate(error) : error;
  }
}

function checkKey(key: string): void {
  if (!KEY.test(key)) throw new TypeError(`${JSON.stringify(key)} is not the key of a blob.`);
}

/** Gives only the code, since the text of a refusal by S3 can quote the access key. */
function unavailable(error: unknown): ProtocolError {
  const { code, cause, name } = error as { name?: string; code?: unknown; cause?: { code?: unknown } };
  const reason = code ?? cause?.code ?? (name?.startsWith('Invalid') ? name : 'no usable reply');
  return new ProtocolError(
    'STORE_UNAVAILABLE',
    `The blob store failed (${reason}). Retry later; if it lasts, check the blobs setting and that store.`,
  );
}
