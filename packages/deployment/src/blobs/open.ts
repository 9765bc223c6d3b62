import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { ProtocolError } from '@harness-runtime/protocol';
import { COLLECTIONS } from '../collections.ts';
import type { KeyOptions } from '../encryption/keyring.ts';
import type { DeploymentOptions } from '../options.ts';
import { type Records, recordsOf } from '../records.ts';
import type { BlobStore } from './blob-store.ts';
import { openDirectoryBlobs } from './directory.ts';
import { type EncryptedBlobs, encrypted } from './encrypted.ts';
import { guarded } from './guarded.ts';
import { openS3Blobs } from './s3.ts';

export type OpenBlobsOptions = Pick<DeploymentOptions, 'dataDir' | 'store' | 'blobs'> & KeyOptions;

/** Refuses any blob store but the one that the other nodes of this store use. */
export async function openBlobs(options: OpenBlobsOptions): Promise<EncryptedBlobs> {
  const { store, dataDir } = options;
  const place = options.blobs ?? { directory: join(dataDir, 'blobs') };
  const plain = 's3' in place ? await openS3Blobs(place.s3) : openDirectoryBlobs(resolve(place.directory));
  const blobs = await encrypted(guarded(plain), store, options);
  const markers = recordsOf(store, COLLECTIONS.blobs);
  const id = (await markers.get('marker')) ?? (await leaveMarker(markers, blobs));
  const marker = await blobs.get(`markers/${id}`);
  if (marker && (await text(marker)) === id)
    return 's3' in place ? blobs : whileMounted(blobs, `markers/${id}`);
  const name = 's3' in place ? `The bucket ${place.s3.bucket}` : `The directory ${place.directory}`;
  throw new Error(
    `${name} is not the blob store of this database: it lacks markers/${id}. Set blobs on every node to the same S3 bucket and prefix, or to one shared directory.`,
  );
}

/** A directory that has lost its mount would take blobs that no other node can read. */
function whileMounted(blobs: EncryptedBlobs, marker: string): EncryptedBlobs {
  return {
    ...blobs,
    async put(key, content) {
      if ((await blobs.list('markers')).includes(marker)) return blobs.put(key, content);
      throw new ProtocolError(
        'STORE_UNAVAILABLE',
        `The blob store lacks ${marker}. Check that it is mounted and whole.`,
      );
    },
  };
}

/** The blob comes first, so that of nodes that start together each finds the marker of the one that won. */
async function leaveMarker(markers: Records<string>, blobs: BlobStore): Promise<string> {
  const own = randomUUID();
  await blobs.put(`markers/${own}`, Readable.from([Buffer.from(own)]));
  const chosen = await markers.update('marker', (current) => current ?? own);
  if (chosen !== own) await blobs.remove(`markers/${own}`);
  return chosen;
}
