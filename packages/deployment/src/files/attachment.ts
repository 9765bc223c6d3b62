import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attachment } from '@harness-runtime/core/internal';
import { imageTypeOf, mediaTypeOf } from './media-types.ts';

/** 5 MB in base64, the least that a model vendor takes. */
export const MAX_IMAGE_BYTES = 3_750_000;

/** `source` holds the bytes of what the workspace has at `path`. */
export async function attachmentOf(
  path: string,
  source: string,
  file: { mediaType: string; bytes: number },
): Promise<Attachment> {
  const mayGoNatively = file.mediaType.startsWith('image/') && file.bytes <= MAX_IMAGE_BYTES;
  const bytes = mayGoNatively ? await readFile(source) : undefined;
  const imageType = bytes && imageTypeOf(bytes);
  return bytes && imageType
    ? { path, mediaType: imageType, image: bytes.toString('base64') }
    : { path, mediaType: file.mediaType };
}

/** Describes a file that is in a workspace already, for an implementation of `Files` that takes no uploads. */
export async function describeAttachment(workspace: string, path: string): Promise<Attachment> {
  const source = join(workspace, path);
  return attachmentOf(path, source, { mediaType: mediaTypeOf(path), bytes: (await stat(source)).size });
}
