import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Caller } from '@harness-runtime/core';
import type { LocalHost } from '@harness-runtime/host';
import { findRepository, type Repository } from '@harness-runtime/host/internal';
import { type Conversation, type Execution, ProtocolError, type Workspace } from '@harness-runtime/protocol';
import { isWithin, makeDirectory } from '../disk.ts';
import type { Remotes } from '../git/remotes.ts';
import { type OpenFile, openInside } from './open-inside.ts';
import { admitDirectory, type Boundaries, boundariesFor, requireUnderRoots } from './roots.ts';

export type ExecutionKey = Pick<Execution, 'id' | 'conversationId'>;

export interface Workspaces {
  directoryOf(conversationId: string): string;
  executionDirectory(execution: ExecutionKey): string;
  /** The real path. A directory that is used in place is judged against the roots each time. */
  pathOf(conversationId: string): Promise<string>;
  /** False for a directory in place, which somebody else works in too. */
  isPrivate(conversationId: string): Promise<boolean>;
  /** The repository that the workspace lies in, as far as the conversation may read it. */
  repositoryOf(conversationId: string): Promise<Repository | undefined>;
  create(
    conversationId: string,
    workspace: Workspace,
    caller: Caller,
    signal?: AbortSignal,
  ): Promise<Conversation['git']>;
  /** Refuses a directory in place that lies outside the caller's roots, as after a grant was taken back. */
  admit(conversationId: string, caller: Caller): Promise<void>;
  /** `fill` gets a path that does not exist yet. If it throws, nothing is left. */
  createPrivate<Result>(
    conversationId: string,
    fill: (destination: string) => Promise<Result>,
  ): Promise<Result>;
  /** Tells which paths in a workspace are the server's own, or hidden by the sandbox. */
  offLimitsIn(workspace: string): Promise<(realPath: string) => boolean>;
  /** Gives a way to open the workspace's regular files. */
  opener(conversationId: string): Promise<(path: string) => Promise<OpenFile | undefined>>;
}

export function createWorkspaces(host: LocalHost, boundaries: Boundaries, remotes: Remotes): Workspaces {
  async function pathOf(conversationId: string): Promise<string> {
    const { path, bound } = await host.workspaceOf(conversationId);
    if (!bound) return path;
    const all = boundariesFor(boundaries);
    requireUnmoved(path, await admitDirectory(path, all));
    const repository = await host.boundRepository(conversationId);
    if (repository && !(await isAdmitted(repository, all)))
      await host.bindRepository(conversationId, undefined);
    return path;
  }

  async function isOwn(conversationId: string, path: string): Promise<boolean> {
    return isWithin(await realpath(host.conversationDirectory(conversationId)), path);
  }

  async function offLimitsIn(workspace: string): Promise<(realPath: string) => boolean> {
    const dataDir = await realpath(boundaries.dataDir).catch(() => boundaries.dataDir);
    // The host's own `workspace` option may name a directory that holds the data directory.
    const holdsData = isWithin(workspace, dataDir);
    const isHidden = await host.hiddenIn(workspace);
    return (path) => isHidden(path) || (holdsData && isWithin(dataDir, path));
  }

  async function wholeOrNothing<Result>(
    conversationId: string,
    create: () => Promise<Result>,
  ): Promise<Result> {
    try {
      return await create();
    } catch (error) {
      await host.removeConversation(conversationId);
      throw error;
    }
  }

  function createPrivate<Result>(
    conversationId: string,
    fill: (destination: string) => Promise<Result>,
  ): Promise<Result> {
    return wholeOrNothing(conversationId, async () => {
      const directory = host.conversationDirectory(conversationId);
      await makeDirectory(directory);
      return fill(join(directory, 'workspace'));
    });
  }

  return {
    directoryOf: (conversationId) => host.conversationDirectory(conversationId),
    executionDirectory: ({ id, conversationId }) =>
      join(host.conversationDirectory(conversationId), 'executions', id),
    pathOf,
    async repositoryOf(conversationId) {
      const { path, bound } = await host.workspaceOf(conversationId);
      if (bound) return host.boundRepository(conversationId);
      return (await isOwn(conversationId, path)) ? undefined : findRepository(path);
    },
    isPrivate: async (conversationId) => isOwn(conversationId, await pathOf(conversationId)),
    createPrivate,
    offLimitsIn,
    async create(conversationId, workspace, caller, signal) {
      if ('path' in workspace) {
        const own = boundariesFor(boundaries, caller);
        const path = await admitDirectory(workspace.path, own);
        return wholeOrNothing(conversationId, async (): Promise<undefined> => {
          await host.bindWorkspace(conversationId, path);
          requireUnmoved(path, (await host.workspaceOf(conversationId)).path);
          const repository = await findRepository(path);
          if (repository && (await isAdmitted(repository, own)))
            await host.bindRepository(conversationId, repository);
        });
      }
      const clone = await remotes.clone(workspace.git, caller);
      return createPrivate(conversationId, (destination) => clone(destination, signal));
    },
    async admit(conversationId, caller) {
      const path = await host.boundWorkspace(conversationId);
      // It was real when it was bound. `pathOf` refuses it if it has become a link since.
      if (path !== undefined) await requireUnderRoots(path, boundariesFor(boundaries, caller), path);
    },
    async opener(conversationId) {
      const workspace = await pathOf(conversationId);
      const isOffLimits = await offLimitsIn(workspace);
      return async (path) => {
        const file = await openInside(workspace, path);
        if (!file || !isOffLimits(file.path)) return file;
        await file.handle.close();
        return undefined;
      };
    },
  };
}

/** The agent gets the repository around its directory only if the caller could have named all of that itself. */
function isAdmitted({ root, gitDirectory }: Repository, boundaries: Boundaries): Promise<boolean> {
  return Promise.all([root, gitDirectory].map((path) => admitDirectory(path, boundaries))).then(
    ([realRoot, realGitDirectory]) => realRoot === root && realGitDirectory === gitDirectory,
    () => false,
  );
}

/** Each look at a path follows its links anew, and an agent can leave one between two looks. */
function requireUnmoved(path: string, real: string): void {
  if (real === path) return;
  throw new ProtocolError('FORBIDDEN', `${JSON.stringify(path)} has become a link. Put the directory back.`);
}
