import { Readable } from 'node:stream';
import type { S3Client as Client } from '@bradenmacdonald/s3-lite-client';
import type { BlobStore, Bytes, S3Options } from './blob-store.ts';
import { retrying } from './retrying.ts';

/** An upload holds about five parts in memory, and S3 takes 10,000 of them. */
const PART_BYTES = 8 * 1024 * 1024;
const REMOVALS_AT_ONCE = 16;
const UPLOAD_RETRY_DELAYS_MS = [100, 500, 2000, 4000];
const SILENCE_MS = 20_000;
const SLOWEST_BYTES_PER_MS = 64;

/** It speaks to the endpoint alone, and never asks a metadata service for credentials. */
export async function openS3Blobs(options: S3Options): Promise<BlobStore> {
  const { S3Client } = await import('@bradenmacdonald/s3-lite-client');
  const { bucket, endpoint, forcePathStyle = endpoint !== undefined } = options;
  const region = options.region ?? (process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || 'us-east-1');
  const settings = {
    endPoint: endpoint === undefined ? `https://s3.${region}.amazonaws.com` : checkEndpoint(endpoint),
    bucket,
    region,
    pathStyle: forcePathStyle,
    ...credentialsOf(options),
  };
  // Refuses bad settings now, and not as a failure of the store.
  new S3Client(settings);

  /** One for each call. Left alone, the library waits for minutes, and sends every part even after one has failed. */
  class Call extends S3Client {
    #failure: unknown;

    override async makeRequest(request: Parameters<Client['makeRequest']>[0]): Promise<Response> {
      if (this.#failure) throw this.#failure;
      const ms = SILENCE_MS + (request.payload?.length ?? 0) / SLOWEST_BYTES_PER_MS;
      // An upload's stream can be read only once, so its requests are repeated here. Other calls are repeated whole.
      const delays = ['PUT', 'POST'].includes(request.method) ? UPLOAD_RETRY_DELAYS_MS : [];
      return retrying(() => within(ms, super.makeRequest(request)), delays, isServerFault).catch((error) => {
        this.#failure = error;
        throw error;
      });
    }
  }
  const call = (): Call => new Call(settings);
  const prefix = (options.prefix ?? '').replace(/^\/+/, '').replace(/(?<=[^/])\/*$/, '/');

  const objectsIn = (folder: string): Promise<{ key: string; size: number }[]> =>
    Array.fromAsync(call().listObjects({ prefix: `${prefix}${folder}/` }));

  async function list(folder: string): Promise<string[]> {
    return (await objectsIn(folder)).map(({ key }) => key.slice(prefix.length));
  }

  const remove = (key: string): Promise<void> => call().deleteObject(prefix + key);

  return {
    list,
    remove,
    sizeOf: async (folder) => (await objectsIn(folder)).reduce((sum, { size }) => sum + size, 0),
    async put(key, content) {
      const stream = Readable.toWeb(Readable.from(content, { highWaterMark: 1 }));
      await call().putObject(prefix + key, stream as ReadableStream, { partSize: PART_BYTES });
    },
    async get(key) {
      const response = await call()
        .getObject(prefix + key)
        .catch((error) => {
          if (error.code !== 'NoSuchKey') throw error;
        });
      return response?.body ? unlessSilent(response.body) : undefined;
    },
    async removeFolder(folder) {
      const keys = await list(folder);
      while (keys.length > 0) await Promise.all(keys.splice(0, REMOVALS_AT_ONCE).map(remove));
    },
  };
}

/** S3 answers a few requests in any load with 500 or 503, and expects them again. */
function isServerFault(error: unknown): boolean {
  return ((error as { statusCode?: number }).statusCode ?? 0) >= 500;
}

function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => reject(Object.assign(new Error('S3 is silent.'), { code: 'ETIMEDOUT' })),
    ms,
  );
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

async function* unlessSilent(body: ReadableStream<Uint8Array>): Bytes {
  const reader = body.getReader();
  try {
    for (;;) {
      const { done, value } = await within(SILENCE_MS, reader.read());
      if (done) return;
      yield value;
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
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
