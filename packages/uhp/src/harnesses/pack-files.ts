import { createHash } from 'node:crypto';
import { faultAmongPaths } from '@harness-runtime/formats/internal';
import type { SkillFile } from '@harness-runtime/protocol';
import { type TenantShare, writeJson } from '@harness-runtime/server/internal';
import { z } from 'zod';

const MAX_FILES = 1000;

export const PackFileSchema = z
  .looseObject({
    path: z
      .string()
      .describe('Its path in the folder, with `/` and without `.` or `..`, at most 32 levels deep.'),
    content: z.string().optional().describe('Its content, as text.'),
    content_b64: z.base64().optional().describe('Its bytes in base64, in place of `content`.'),
  })
  .meta({ id: 'PackFile', description: 'A file of a skill or a plugin. It comes back as it was sent.' });
export type PackFile = z.infer<typeof PackFileSchema>;

export const PackFilesSchema = z.array(PackFileSchema).max(MAX_FILES);

export interface Fault {
  path: string;
  reason: string;
}

/** The first thing that keeps these files from being written as one folder. */
export function faultAmong(files: readonly PackFile[]): Fault | undefined {
  const fault = faultAmongPaths(files);
  if (fault) return { path: fault.path, reason: `it ${fault.reason}` };
  const unclear = files.find(
    ({ content, content_b64 }) => (content === undefined) === (content_b64 === undefined),
  );
  return unclear && { path: unclear.path, reason: 'it needs exactly one of content and content_b64' };
}

/** The protocol has no file modes, so a file may be run if it begins as a script or an ELF program does. */
export function toNative({ path, content = '', content_b64 }: PackFile): SkillFile {
  const start =
    content_b64 === undefined ? content : Buffer.from(content_b64.slice(0, 8), 'base64').toString('latin1');
  return {
    path,
    ...(content_b64 === undefined ? { content } : { data: content_b64 }),
    ...((start.startsWith('#!') || start.startsWith('\x7fELF')) && { executable: true }),
  };
}

export function toPack(file: SkillFile): PackFile {
  return { path: file.path, ...('data' in file ? { content_b64: file.data } : { content: file.content }) };
}

/** Without a byte order mark. */
export function textOf(file: SkillFile): string {
  return ('data' in file ? Buffer.from(file.data, 'base64').toString() : file.content).replace(/^\uFEFF/, '');
}

/** It names the profile, so that what was read from one harness can be written to another. */
export async function blobOf(
  profileId: string,
  files: readonly SkillFile[],
  share: TenantShare,
): Promise<string> {
  const hash = createHash('sha256');
  await writeJson(files, share, (text) => hash.update(text));
  return `${profileId}:${hash.digest('hex')}`;
}
