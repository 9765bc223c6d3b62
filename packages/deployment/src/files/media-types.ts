import mime from 'mime';

export const UNKNOWN_MEDIA_TYPE = 'application/octet-stream';
export const SIGNATURE_BYTES = 12;

/** The registry lacks these, or gives them to video and XML formats. In a workspace they are source code. */
const SOURCE_CODE = /\.(ts|mts|cts|tsx|rs|py|go|rb)$/i;

const IMAGE_SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

export function mediaTypeOf(path: string): string {
  if (SOURCE_CODE.test(path)) return 'text/plain';
  const extension = /\.([^./]+)$/.exec(path)?.[1];
  return (extension && mime.getType(extension)) || UNKNOWN_MEDIA_TYPE;
}

/** Knows only the formats that models take. */
export function imageTypeOf(bytes: Buffer): string | undefined {
  const head = bytes.toString('hex', 0, SIGNATURE_BYTES);
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(head))?.[0];
}
