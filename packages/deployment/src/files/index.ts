import { resolve } from 'node:path';
import type { Files } from '@harness-runtime/core';
import { copyRepositoryState, type LocalHost } from '@harness-runtime/host';
import { ProtocolError } from '@harness-runtime/protocol';
import type { RouteHandler } from '@harness-runtime/server';
import { describeChanges, MAX_ARTIFACTS } from './artifacts.ts';
import { MAX_IMAGE_BYTES } from './attachment.ts';
import { fileHandlers } from './handlers.ts';
import { createHistory } from './history.ts';
import { createInputs } from './input.ts';
import { createWorkspaces } from './workspaces.ts';

export interface FilesOptions {
  /** The host's data directory. */
  dataDir: string;
  host: LocalHost;
  /** Callers may use or clone directories under these. One that ends in `{tenant}` is each tenant's own. None by default. */
  roots?: readonly string[] | undefined;
  /** Hosts that a caller who is no admin may clone from by ssh, or at a private address. None by default. */
  gitHosts?: readonly string[] | undefined;
  /** For one file, uploaded or inline. 100 MiB by default. */
  maxUploadBytes?: number | undefined;
}

/** Keeps input, workspaces and snapshots on this machine's disk. */
export function createFiles(options: FilesOptions): { files: Files; handlers: RouteHandler[] } {
  const { host, roots = [], gitHosts = [], maxUploadBytes = 100 * 1024 * 1024 } = options;
  if (!Number.isSafeInteger(maxUploadBytes) || maxUploadBytes < 1)
    throw new TypeError('maxUploadBytes must be a whole number, at least 1.');
  const dataDir = resolve(options.dataDir);
  const workspaces = createWorkspaces(host, { dataDir, roots }, gitHosts);
  const history = createHistory(workspaces, host.gitSandbox);
  const inputs = createInputs(dataDir, workspaces, maxUploadBytes);

  async function snapshotToFork(conversationId: string, executionId: string | undefined): Promise<string> {
    if (executionId === undefined) return history.takeNow(conversationId);
    const bounds = await history.boundsOf({ id: executionId, conversationId });
    if (bounds) return bounds.after;
    const message = `No snapshot was taken of the execution ${executionId}. Fork from another one.`;
    throw new ProtocolError('INVALID_STATE', message);
  }

  const files: Files = {
    limits: { maxUploadBytes, maxImageBytes: MAX_IMAGE_BYTES, maxArtifacts: MAX_ARTIFACTS },
    createWorkspace: workspaces.create,
    async forkWorkspace(conversationId, source) {
      const snapshot = await snapshotToFork(source.conversationId, source.executionId);
      // The snapshot is whole without the source's directory, which may have moved since.
      const workspace = await workspaces.pathOf(source.conversationId).catch((error) => {
        if (error instanceof ProtocolError && error.code === 'FORBIDDEN') throw error;
      });
      await workspaces.createPrivate(conversationId, async (destination) => {
        await history.snapshotsOf(source.conversationId).restore(snapshot, destination);
        if (workspace) await copyRepositoryState(workspace, destination);
      });
    },
    acceptInput: inputs.accept,
    async beginExecution(execution) {
      const attachments = await inputs.attach(execution);
      const baseline = history.open(execution);
      // It may fail before the core awaits it.
      baseline.catch(() => {});
      return { attachments, baseline };
    },
    async endExecution(execution) {
      const bounds = await history.close(execution);
      return describeChanges(execution.id, history.snapshotsOf(execution.conversationId), bounds);
    },
    // In turn, or a snapshot under way would make the directory again.
    removeConversation: (id) => history.inTurn(id, () => host.removeConversation(id)),
  };
  return { files, handlers: fileHandlers({ inputs, workspaces, history, maxUploadBytes }) };
}
