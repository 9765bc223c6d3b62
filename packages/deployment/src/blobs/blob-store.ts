export type Bytes = AsyncIterable<Uint8Array>;

/** All that a deployment keeps is under these. The directory or the bucket may hold other things beside them. */
export const BLOB_FOLDERS = ['markers', 'conversations', 'uploads', 'setup-cache'];

/** Bytes by key. A key is a path of plain names, and is only ever written with one content. */
export interface BlobStore {
  /** The blob appears whole, or not at all if `content` throws. */
  put(key: string, content: Bytes): Promise<void>;
  /** `undefined` if there is none. The caller begins to read what it is given, or that stays open. */
  get(key: string): Promise<Bytes | undefined>;
  /** The keys at any depth under a folder. */
  list(folder: string): Promise<string[]>;
  /** The bytes of all that `list` gives. */
  sizeOf(folder: string): Promise<number>;
  /** One that is absent is no error. */
  remove(key: string): Promise<void>;
  removeFolder(folder: string): Promise<void>;
}

export interface S3Options {
  bucket: string;
  /** A URL. Amazon's for the region by default. */
  endpoint?: string | undefined;
  /** By default `AWS_REGION`, `AWS_DEFAULT_REGION`, or else `us-east-1`. */
  region?: string | undefined;
  /** A folder of the bucket. */
  prefix?: string | undefined;
  /** Puts the bucket in the path and not in the host name. True by default when there is an `endpoint`. */
  forcePathStyle?: boolean | undefined;
  /** Without the two keys, `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and `AWS_SESSION_TOKEN` are read. */
  accessKeyId?: string | undefined;
  secretAccessKey?: string | undefined;
}

export type BlobOptions = { directory: string } | { s3: S3Options };
