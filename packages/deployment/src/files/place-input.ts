import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { inRealDirectory } from '@harness-runtime/host/internal';
import type { UploadedFile } from '@harness-runtime/protocol/deployment';
import { hasSystemCode } from '../disk.ts';
import { openInside } from './open-inside.ts';
import { MAX_NAME_BYTES } from './upload-store.ts';

/** Copies a file into the workspace, under the first name that is free or holds the same bytes, and gives that name. */
export async function placeInput(workspace: string, file: UploadedFile, source: string): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? file.name : numbered(file.name, attempt);
    try {
      // An exclusive create fails on a link, even on one that leads nowhere.
      await inRealDirectory(workspace, (held) =>
        copyFile(source, join(held, name), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE),
      );
      return name;
    } catch (error) {
      if (!hasSystemCode(error, 'EEXIST')) throw error;
    }
    if (await holdsSameBytes(workspace, name, file, source)) return name;
  }
}

function numbered(name: string, number: number): string {
  const extension = extname(name).length <= 16 ? extname(name) : '';
  const stem = [...name.slice(0, name.length - extension.length)];
  const candidate = (): string => `${stem.join('')}-${number}${extension}`;
  while (Buffer.byteLength(candidate()) > MAX_NAME_BYTES) stem.pop();
  return candidate();
}

async function holdsSameBytes(
  workspace: string,
  name: string,
  file: UploadedFile,
  source: string,
): Promise<boolean> {
  const existing = await openInside(workspace, name);
  try {
    if (existing?.bytes !== file.bytes) return false;
    return (await digest(existing.handle.createReadStream())) === (await digest(createReadStream(source)));
  } finally {
    await existing?.handle.close();
  }
}

async function digest(content: Readable): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of content) hash.update(chunk);
  return hash.digest('hex');
}
