import { Readable } from 'node:stream';
import { DEFAULT_PAGE_SIZE } from '@harness-runtime/core/internal';
import { type Execution, isTerminalState, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES, type WorkspacePage } from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { assertNoSecretsIn, withoutSecrets } from '../environments/record.ts';
import { type ArchiveEntry, zipOf } from './archive.ts';
import { type FileSource, sendFile, sendStream } from './download.ts';
import type { Bounds, History } from './history.ts';
import type { Inputs } from './input.ts';
import type { Copies } from './moving/copies.ts';
import { ALL_BUT_HOME } from './moving/parts.ts';
import type { OpenFile } from './open-inside.ts';
import { receiveUpload } from './receive-upload.ts';
import type { Rewinds } from './rewind/rewinds.ts';
import { noSuchFile } from './upload-store.ts';
import type { Workspaces } from './workspaces.ts';

const MAX_FILES_PER_PAGE = 10_000;
/** What each file of a workspace costs the event loop when they are all listed. */
const LISTED_FILE_MS = 0.001;

interface Parts {
  inputs: Pick<Inputs, 'uploadsOf'>;
  workspaces: Workspaces;
  history: History;
  read: Copies['read'];
  rewinds: Pick<Rewinds, 'watch'>;
  maxUploadBytes: number;
}

export function fileHandlers(parts: Parts): RouteHandler[] {
  const { inputs, workspaces, history, read, rewinds, maxUploadBytes } = parts;
  /** An execution's files are there just before it ends, when its artifacts are announced. */
  async function boundsOf(execution: Execution, whileLive: 'NOT_FOUND' | 'INVALID_STATE'): Promise<Bounds> {
    const bounds = await history.boundsOf(execution);
    if (bounds) return bounds;
    if (isTerminalState(execution.state))
      throw new ProtocolError('NOT_FOUND', `No snapshot was taken of the execution ${execution.id}.`);
    throw new ProtocolError(
      whileLive,
      `The execution ${execution.id} is ${execution.state}. Wait for it to end.`,
    );
  }

  async function deleteFile({ caller, parameters: { id = '' } }: Call): Promise<void> {
    const uploads = inputs.uploadsOf(caller.tenant);
    if (!(await uploads.find(id))) throw noSuchFile(id);
    await uploads.remove(id);
  }

  /** The tenant is checked before any file is fetched. */
  function ofExecution(
    handle: (execution: Execution, call: Call) => Promise<Response>,
  ): (call: Call) => Promise<Response> {
    return async (call) => {
      const execution = await call.runtime.getExecution(call.parameters.id ?? '');
      return read(execution.conversationId, ['records', 'snapshots'], () => handle(execution, call));
    };
  }

  function ofConversation<Reply>(
    handle: (id: string, call: Call) => Promise<Reply>,
  ): (call: Call) => Promise<Reply> {
    return async (call) => {
      const { id } = await call.runtime.getConversation(call.parameters.id ?? '');
      return read(id, ALL_BUT_HOME, async () => {
        await workspaces.admit(id, call.caller);
        return handle(id, call);
      });
    };
  }

  async function downloadArtifact(execution: Execution, call: Call): Promise<Response> {
    const { path = '' } = call.parameters;
    const { after } = await boundsOf(execution, 'NOT_FOUND');
    const file = await history.snapshotsOf(execution.conversationId).openFile(after, path);
    if (file?.kind === 'file') return sendFile(call, path, file);
    throw new ProtocolError(
      'NOT_FOUND',
      `The execution left no regular file at ${JSON.stringify(path)}. An ignored file can be read from /v1/conversations/${execution.conversationId}/files.`,
    );
  }

  async function downloadPatch(execution: Execution, call: Call): Promise<Response> {
    const send = (open: () => Readable): Response =>
      sendStream(call, `${execution.id}.patch`, 'text/x-diff', open);
    const neverRan = isTerminalState(execution.state) && !execution.startedAt;
    if (neverRan && !(await history.boundsOf(execution))) return send(() => Readable.from([]));
    const { before, after } = await boundsOf(execution, 'INVALID_STATE');
    return send(() => history.snapshotsOf(execution.conversationId).patch(before, after));
  }

  async function listWorkspace(id: string, { query, runtime }: Call): Promise<WorkspacePage> {
    const { limit = DEFAULT_PAGE_SIZE, cursor } = validateRequest(
      DEPLOYMENT_ROUTES.listWorkspace.query,
      query,
    );
    const last = Buffer.from(cursor ?? '', 'base64url').toString();
    if (cursor !== undefined && cursorAfter(last) !== cursor)
      throw new ProtocolError('VALIDATION_ERROR', 'The cursor is not the nextCursor of an earlier page.');
    const all = await history.snapshotsOf(id).list(await history.takeNow(id));
    await runtime.share.spend(all.length * LISTED_FILE_MS);
    const rest = all.filter(({ path }) => path > last).sort((a, b) => (a.path < b.path ? -1 : 1));
    const files = rest
      .slice(0, Math.min(limit, MAX_FILES_PER_PAGE))
      .map(({ path, kind, bytes }) => ({ path, kind, bytes }));
    const final = files.at(-1);
    return { files, nextCursor: final && files.length < rest.length ? cursorAfter(final.path) : null };
  }

  async function openerOf(id: string): Promise<(path: string) => Promise<OpenFile | undefined>> {
    const open = await workspaces.opener(id);
    return (path) => assertNoSecretsIn(workspaces.directoryOf(id)).then(() => open(path));
  }

  async function downloadWorkspaceFile(id: string, call: Call): Promise<Response> {
    const { path = '' } = call.parameters;
    const open = await openerOf(id);
    const file = await open(path);
    if (!file)
      throw new ProtocolError(
        'NOT_FOUND',
        `There is no regular file at ${JSON.stringify(path)} inside the workspace.`,
      );
    return sendFile(call, path, sourceOf(file));
  }

  async function downloadArchive(id: string, call: Call): Promise<Response> {
    const mayBeRewound = rewinds.watch();
    const now = await withoutSecrets(workspaces.directoryOf(id), () => history.takeNow(id));
    const snapshots = history.snapshotsOf(id);
    const open = await openerOf(id);
    const entries = (await snapshots.list(now)).map(
      ({ path, kind, executable }): ArchiveEntry => ({
        path,
        kind: kind === 'file' && executable ? 'executable' : kind,
        async open() {
          // The workspace comes first, since a file of a snapshot has to be inflated.
          const live = kind === 'file' ? await open(path) : undefined;
          if (live && !mayBeRewound()) return sourceOf(live);
          await live?.handle.close();
          return snapshots.openFile(now, path);
        },
      }),
    );
    await call.runtime.share.spend(entries.length * LISTED_FILE_MS);
    return sendStream(call, `${id}.zip`, 'application/zip', () => zipOf(entries, call.runtime.share));
  }

  return [
    {
      route: DEPLOYMENT_ROUTES.uploadFile,
      handle: (call) => receiveUpload(call, inputs.uploadsOf(call.caller.tenant), maxUploadBytes),
    },
    { route: DEPLOYMENT_ROUTES.deleteFile, handle: deleteFile },
    { route: DEPLOYMENT_ROUTES.downloadArtifact, handle: ofExecution(downloadArtifact) },
    { route: DEPLOYMENT_ROUTES.downloadPatch, handle: ofExecution(downloadPatch) },
    { route: DEPLOYMENT_ROUTES.listWorkspace, handle: ofConversation(listWorkspace) },
    { route: DEPLOYMENT_ROUTES.downloadWorkspaceFile, handle: ofConversation(downloadWorkspaceFile) },
    { route: DEPLOYMENT_ROUTES.downloadArchive, handle: ofConversation(downloadArchive) },
  ];
}

function sourceOf({ bytes, handle }: OpenFile): FileSource {
  return { bytes, read: (range) => handle.createReadStream(range), release: () => handle.close() };
}

function cursorAfter(path: string): string {
  return Buffer.from(path).toString('base64url');
}
