import { Readable } from 'node:stream';
import type { BlobStore, S3Options } from './blob-store.ts';

/** An upload holds about five parts in memory, and S3 takes 10,000 of them. */
const PART_BYTES = 8 * 1024 * 1024;
const REMOVALS_AT_ONCE = 16;

/** It speaks to the endpoint alone, and never asks a metadata service for credentials. */
export async function openS3Blobs(options: S3Options): Promise<BlobStore> {
  const { S3Client } = await import('@bradenmacdonald/s3-lite-client');
  const { bucket, endpoint, forcePathStyle = endpoint !== undefined } = options;
  const region = options.region ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || 'us-east-1');
  const client = new S3Client({
    endPoint: endpoint === undefined ? `https://s3.${region}.amazonaws.com` : checkEndpoint(endpoint),
    bucket,
    region,
    pathStyle: forcePathStyle,
    ...credentialsOf(options),
  });
  const prefix = (options.prefix ?? '').replace(/^\/+/, '').replace(/(?<=[^/])\/*$/, '/');

  async function list(folder: string): Promise<string[]> {
    const objects = await Array.fromAsync(client.listObjects({ prefix: `${prefix}${folder}/` }));
    return objects.map(({ key }) => key.slice(prefix.length));
  }

  const remove = (key: string): Promise<void> => client.deleteObject(prefix + key);

  return {
    list,
    remove,
    async put(key, content) {
      const stream = Readable.toWeb(Readable.from(content, { highWaterMark: 1 }));
      await client.putObject(prefix + key, stream as ReadableStream, { partSize: PART_BYTES });
    },
    async get(key) {
      const response = await client.getObject(prefix + key).catch((error) => {
        if (error.code !== 'NoSuchKey') throw error;
      });
      return response?.body ?? undefined;
    },
    async removeFolder(folder) {
      const keys = await list(folder);
      while (keys.length > 0) await Promise.all(keys.splice(0, REMOVALS_AT_ONCE).map(remove));
    },
  };
}

function checkEndpoint(endpoint: string): string {
  const url = URL.parse(endpoint);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return endpoint;
  throw new TypeError('blobs.s3.endpoint must be an http or https URL with no user name or password.');
}

function credentialsOf({ accessKeyId, secretAccessKey }: S3Options): {
  accessKey: string;
  secretKey: string;
  sessionToken?: string;
} {
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN } = process.env;
  if (accessKeyId && secretAccessKey) return { accessKey: accessKeyId, secretKey: secretAccessKey };
  if (accessKeyId || secretAccessKey || !AWS_ACCESS_KEY_ID || !AWS_SECRET_ACCESS_KEY) {
    throw new TypeError(
      'blobs.s3 needs an access key and its secret. Give both, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
    );
  }
  const keys = { accessKey: AWS_ACCESS_KEY_ID, secretKey: AWS_SECRET_ACCESS_KEY };
  return AWS_SESSION_TOKEN ? { ...keys, sessionToken: AWS_SESSION_TOKEN } : keys;
}
