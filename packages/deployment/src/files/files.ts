import { join, resolve } from 'node:path';
import type { Files, Observer } from '@harness-runtime/core/internal';
import { createKeyedLock, measureDisk, removeDirectory } from '@harness-runtime/host/internal';
import type { RouteHandler } from '@harness-runtime/server';
import { type OpenBlobsOptions, openBlobs } from '../blobs/open.ts';
import { forkSetup } from '../environments/fork.ts';
import type { SetupFiles } from '../environments/record.ts';
import type { Erasable } from '../erasure/steps.ts';
import { transferHandlers } from '../git/handlers.ts';
import { conversationPatchHandler } from '../git/patch.ts';
import { createRemotes } from '../git/remotes.ts';
import { createWorks } from '../git/work.ts';
import type { DeploymentOptions } from '../options.ts';
import { countConversationFiles, type Growing, type SizeOf } from '../storage/conversation-files.ts';
import type { TenantLimit } from '../storage/limit.ts';
import { countUploads } from '../storage/uploads.ts';
import { describeChanges, MAX_ARTIFACTS } from './artifacts.ts';
import { MAX_IMAGE_BYTES } from './attachment.ts';
import { fileHandlers } from './handlers.ts';
import { createHistory } from './history.ts';
import { createInputs } from './input.ts';
import { intactSince } from './intact-since.ts';
import { type Copies, openCopies } from './moving/copies.ts';
import type { Shared } from './moving/copy.ts';
import { ALL_BUT_HOME } from './moving/parts.ts';
import { createSaves, folderOf } from './moving/saves.ts';
import { shareInputs } from './moving/shared-inputs.ts';
import { openRewinds } from './rewind/rewinds.ts';
import { checkGrantedRoots } from './roots.ts';
import { createStoppable } from './stoppable.ts';
import { UploadStore } from './upload-store.ts';
import { createWorkspaces } from './workspaces.ts';

type FilesOptions = Pick<
  DeploymentOptions,
  | 'dataDir'
  | 'host'
  | 'store'
  | 'logger'
  | 'roots'
  | 'grants'
  | 'gitHosts'
  | 'gitCredentials'
  | 'maxUploadBytes'
> & { limit?: TenantLimit } & Pick<Files, 'intactSince'>;

interface ServedFiles {
  files: Files;
  handlers: RouteHandler[];
  observer?: Observer;
  forSetup: SetupFiles;
  erasable: Erasable;
  close(): Promise<void>;
}

/** Where a file is checked on its way to the blob store. */
const STAGING = 'incoming';

const ON_THIS_DISK: Pick<Copies, 'read' | 'create'> = {
  read: (_id, _parts, work) => work(),
  create: (_id, fill) => fill(),
};

const UNCOUNTED: Growing = (_tenant, _id, work) => work(new AbortController().signal, async () => {});

/** Keeps files in the blob store when nodes share the store, and else on this machine's disk. */
export async function openFiles(options: FilesOptions & OpenBlobsOptions): Promise<ServedFiles> {
  const { store, logger } = options;
  if (!store.cluster) {
    if (!options.blobs) return createFiles({ ...options, intactSince: await intactSince(options.dataDir) });
    throw new TypeError(
      'blobs is for nodes that share a PostgreSQL store. Use such a store, or take the setting out.',
    );
  }
  const blobs = await openBlobs(options);
  await removeDirectory(join(options.dataDir, STAGING));
  return createFiles(options, { blobs, saves: createSaves(store, blobs), logger });
}

/** Keeps input, workspaces and snapshots on this machine's disk, which with `shared` is only a cache. */
function createFiles(options: FilesOptions, shared?: Shared): ServedFiles {
  const { host, store, limit, logger, roots = [], maxUploadBytes = 100 * 1024 * 1024 } = options;
  if (!Number.isSafeInteger(maxUploadBytes) || maxUploadBytes < 1)
    throw new TypeError('maxUploadBytes must be a whole number, at least 1.');
  const dataDir = resolve(options.dataDir);
  const boundaries = { dataDir, roots, grants: options.grants };
  checkGrantedRoots(boundaries);
  const remotes = createRemotes({ ...options, boundaries, sandbox: host.gitSandbox });
  const workspaces = createWorkspaces(host, boundaries, remotes);
  const history = createHistory(workspaces, host.gitSandbox);
  const works = createWorks(store, workspaces, history);
  const transfers = createStoppable(createKeyedLock());
  const local = createInputs(dataDir, workspaces, maxUploadBytes);
  const inputs = shared
    ? shareInputs(shared, local, new UploadStore(join(dataDir, STAGING)), maxUploadBytes)
    : local;
  // In turn, or a snapshot under way would make the directory again.
  const remove = (id: string): Promise<void> => history.inTurn(id, () => host.removeConversation(id));
  const copies = shared && openCopies(shared, { dataDir, directoryOf: workspaces.directoryOf, remove });
  const { read: readSaved, create } = copies ?? ON_THIS_DISK;
  const sandbox = host.gitSandbox;
  const rewinds = openRewinds({ store, logger, workspaces, history, sandbox, copies, read: readSaved });
  const read: Copies['read'] = (id, parts, work) =>
    parts.includes('workspace')
      ? rewinds.between(id, () => readSaved(id, parts, work))
      : readSaved(id, parts, work);
  /** Where files move, a run has waited when it checked them out. */
  const beforeRun = copies ? async (): Promise<void> => {} : rewinds.settle;

  const forSetup: SetupFiles = { workspaces, history, settle: beforeRun };
  const fork = (
    id: string,
    { conversationId, executionId }: Parameters<Files['forkWorkspace']>[1],
    tenant: string,
  ): Promise<void> =>
    workspaces.createPrivate(id, async (destination) => {
      const restore = (): Promise<void> => history.restore(conversationId, executionId, destination);
      await forkSetup(forSetup, id, { conversationId, executionId }, restore);
      await works.inherit(tenant, id, conversationId);
    });

  const files: Files = {
    limits: { maxUploadBytes, maxImageBytes: MAX_IMAGE_BYTES, maxArtifacts: MAX_ARTIFACTS },
    intactSince: options.intactSince,
    moving: copies && {
      checkOut: (id, letHarnessGo) => rewinds.between(id, () => copies.checkOut(id, letHarnessGo)),
      save: copies.save,
    },
    rewind: rewinds.rewind,
    createWorkspace: (id, ...given) => create(id, () => workspaces.create(id, ...given)),
    async admit(id, caller) {
      if (roots.length > 0 && !caller.admin) await read(id, ['records'], () => workspaces.admit(id, caller));
    },
    forkWorkspace: (id, source, tenant) =>
      create(id, () => read(source.conversationId, ALL_BUT_HOME, () => fork(id, source, tenant))),
    acceptInput: inputs.accept,
    async beginExecution(execution) {
      await beforeRun(execution.conversationId);
      const attachments = await inputs.attach(execution);
      const baseline = history.open(execution);
      // It may fail before the core awaits it.
      baseline.catch(() => {});
      return { attachments, baseline };
    },
    beginCheck: history.beginCheck,
    async endExecution(execution, stopped) {
      await beforeRun(execution.conversationId);
      const bounds = await history.close(execution, stopped);
      return describeChanges(execution.id, history.snapshotsOf(execution.conversationId), bounds);
    },
    async removeConversation(id) {
      history.abandon(id);
      transfers.abandon(id);
      await rewinds.forget(id);
      return (copies?.remove ?? remove)(id);
    },
  };
  const serving = { workspaces, history, read, rewinds, maxUploadBytes };
  const gitHandlers = (growing: Growing): RouteHandler[] => [
    conversationPatchHandler({ store, workspaces, history, works, read }),
    ...transferHandlers({
      ...{ store, remotes, works, growing, committer: host.gitAuthor },
      alone: (id, requireIdle, work) =>
        transfers.run({ conversationId: id }, (signal) => rewinds.alone(id, requireIdle, () => work(signal))),
    }),
  ];
  async function close(): Promise<void> {
    history.abandon();
    transfers.abandon();
    await rewinds.close();
    await copies?.close();
  }
  const erasable = { erase: inputs.removeUploads, clear: async () => copies?.dropRemoved() };
  const { storage: counts } = store;
  if (!counts || !limit)
    return {
      files,
      forSetup,
      erasable,
      handlers: [...fileHandlers({ ...serving, inputs }), ...gitHandlers(UNCOUNTED)],
      close,
    };

  const uploads = countUploads(inputs.uploadsOf, counts, limit);
  const sizeHere: SizeOf = (tenant, id) => measureDisk(tenant, [workspaces.directoryOf(id)]);
  const { growing, settled, ...counted } = countConversationFiles({
    files,
    store,
    counts,
    limit,
    logger,
    sizeHere,
    sizeOf: shared ? (_, id) => shared.blobs.sizeOf(folderOf(id)) : sizeHere,
    countEarlierUploads: uploads.countEarlier,
  });
  return {
    ...counted,
    forSetup,
    erasable: { ...erasable, clear: (tenant) => settled(tenant).then(erasable.clear) },
    handlers: [...fileHandlers({ ...serving, inputs: uploads }), ...gitHandlers(growing)],
    close: async () => void (await Promise.all([close(), counted.close()])),
  };
}
