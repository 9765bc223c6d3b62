import { constants } from 'node:fs';
import { copyFile, lstat, readFile, realpath } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import type { Attachment, Files } from '@harness-runtime/core/internal';
import { describeAttachment } from '@harness-runtime/deployment/internal';
import { systemCodeOf, UsageError } from './exit.ts';

/**
 * Gives these files to the one task that works in place. It takes no snapshots, so it needs no git and never reads the
 * rest of the workspace.
 */
export async function localFiles(workspace: string, paths: string[]): Promise<Files> {
  const attachments: Attachment[] = [];
  for (const path of paths)
    attachments.push(await describeAttachment(workspace, await bringInto(workspace, path)));
  const unsupported = (): Promise<never> => Promise.reject(new Error('A task in place has one workspace.'));
  return {
    limits: {},
    createWorkspace: unsupported,
    forkWorkspace: unsupported,
    acceptInput: async (_tenant, _execution, input) => input,
    beginExecution: async () => ({ attachments, baseline: Promise.resolve() }),
    endExecution: async () => ({ artifacts: [] }),
    removeConversation: async () => {},
  };
}

/** Gives its path in the workspace. A file from outside is copied to the top, and never over another. */
async function bringInto(workspace: string, path: string): Promise<string> {
  const real = await realpath(path);
  if (real.startsWith(join(workspace, sep))) return relative(workspace, real);
  const name = basename(path);
  const copy = join(workspace, name);
  try {
    await copyFile(real, copy, constants.COPYFILE_EXCL);
    console.error(`Copied ${path} into this directory.`);
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
    const isSame = (await lstat(copy)).isFile() && (await readFile(copy)).equals(await readFile(real));
    if (!isSame)
      throw new UsageError(`This directory has another ${name}, so ${path} cannot be copied in. Rename one.`);
  }
  return name;
}
