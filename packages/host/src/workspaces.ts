import { lstat, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { directoryName, ensurePrivateDirectory, writePrivateFile } from './directories.ts';
import { findRepository, type Repository } from './git/repository.ts';
import type { LocalHost } from './local-host.ts';
import { readText, realpath } from './look-ups.ts';
import { unlessMissing } from './missing.ts';
import { redirected } from './real-directory.ts';

export type Workspaces = Pick<
  LocalHost,
  | 'conversationDirectory'
  | 'workspaceOf'
  | 'boundWorkspace'
  | 'bindWorkspace'
  | 'bindRepository'
  | 'boundRepository'
>;

const BINDING_FILE = 'workspace-path';
const REPOSITORY_FILE = 'workspace-repository';

/** Where each conversation works. `shared` is for those that have no workspace of their own. */
export function conversationWorkspaces(dataDir: string, shared: string | undefined): Workspaces {
  function conversationDirectory(conversationId: string): string {
    return join(dataDir, 'conversations', directoryName(conversationId));
  }

  function boundWorkspace(conversationId: string): Promise<string | undefined> {
    return readText(join(conversationDirectory(conversationId), BINDING_FILE)).catch(unlessMissing);
  }

  async function workspaceOf(conversationId: string): Promise<{ path: string; bound: boolean }> {
    const directory = conversationDirectory(conversationId);
    const bound = await boundWorkspace(conversationId);
    if (bound !== undefined) return { path: await unmovedWorkspace(bound), bound: true };
    const own = join(directory, 'workspace');
    if (shared !== undefined && !(await lstat(own).catch(unlessMissing)))
      return { path: await existingWorkspace(shared), bound: false };
    return { path: await ensurePrivateDirectory(own), bound: false };
  }

  async function boundRepository(conversationId: string): Promise<Repository | undefined> {
    const file = join(conversationDirectory(conversationId), REPOSITORY_FILE);
    const admitted = await readText(file).catch(unlessMissing);
    if (admitted === undefined) return undefined;
    const repository = await findRepository((await workspaceOf(conversationId)).path);
    return JSON.stringify(repository) === admitted ? repository : undefined;
  }

  return {
    conversationDirectory,
    workspaceOf,
    boundWorkspace,
    async bindWorkspace(conversationId, path) {
      const real = await existingWorkspace(path);
      const directory = await ensurePrivateDirectory(conversationDirectory(conversationId));
      await writePrivateFile(directory, BINDING_FILE, real);
    },
    async bindRepository(conversationId, repository) {
      const directory = await ensurePrivateDirectory(conversationDirectory(conversationId));
      if (repository) await writePrivateFile(directory, REPOSITORY_FILE, JSON.stringify(repository));
      else await rm(join(directory, REPOSITORY_FILE), { force: true });
    },
    boundRepository,
  };
}

/** An agent that works in a directory above it could otherwise point it anywhere. */
async function unmovedWorkspace(path: string): Promise<string> {
  if ((await existingWorkspace(path)) === path) return path;
  throw redirected(path);
}

async function existingWorkspace(path: string): Promise<string> {
  try {
    // The trailing slash makes a plain file fail too.
    return await realpath(`${resolve(path)}/`);
  } catch (cause) {
    const message = `The workspace ${path} is not a directory that can be opened. Create it, or choose another.`;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
  }
}
