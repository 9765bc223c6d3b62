import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  createKeyedLock,
  type GitSandbox,
  openSnapshots,
  type RepositoryHistory,
  recordRepositories,
  restoreRepositories,
  type Snapshot,
  type Snapshots,
} from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import { namesIn, readRecord, writeRecord } from '../disk.ts';
import { addByproductSpan } from './byproducts.ts';
import { Overlaps } from './overlaps.ts';
import { createStoppable } from './stoppable.ts';
import type { ExecutionKey, Workspaces } from './workspaces.ts';

const MAX_RECENT = 256;

/** The workspace at one moment, as far as it can be put back. Release 0.1.0 recorded only `after`. */
export const PointSchema = z.object({
  after: z.string(),
  /** What lay there besides: the ignored and the skipped. */
  unheld: z.array(z.string()).optional(),
  /** The state of its repositories, or `null` if there were none. */
  repository: z.string().nullable().optional(),
  /** The same for the repository of which it is a subfolder. */
  outer: z.string().nullable().optional(),
});
export type Point = z.infer<typeof PointSchema>;

const BoundsSchema = PointSchema.partial().extend({
  before: z.string(),
  /** What the opening snapshot could not hold. Once closed, the paths whose changes the snapshots do not show. */
  skipped: z.array(z.string()),
  /** Whether another conversation worked in the same files meanwhile. */
  wasShared: z.boolean().optional(),
  /** It ended before any harness had the files. */
  neverBegan: z.literal(true).optional(),
  /** Until it is closed: when the opening snapshot was begun, and what else lay in the workspace. */
  opening: z.object({ at: z.number(), unheld: z.array(z.string()) }).optional(),
  /** Until it is closed: the snapshots on either side of each check. A check lasts until the next turn or the close. */
  checks: z.array(z.object({ before: z.string(), after: z.string().optional() })).optional(),
  /** For one that was closed and opened again: the `skipped` of that close. */
  skippedEarlier: z.array(z.string()).optional(),
});
type BoundsRecord = z.infer<typeof BoundsSchema>;

/** The snapshots on either side of an execution. */
export type Bounds = BoundsRecord & { after: string };

/** The snapshots of each conversation, and which of them belong to which execution. */
export interface History {
  /** For reading, which works even when the workspace is gone. */
  snapshotsOf(conversationId: string): Snapshots;
  takeNow(conversationId: string): Promise<string>;
  /** The same, with what the snapshot does not hold. */
  inspectNow(conversationId: string): Promise<Snapshot>;
  /** The executions that have a record, and whether any of them gave the files to an agent. */
  executionsOf(conversationId: string): Promise<{ ids: string[]; hasBegun: boolean }>;
  /** Like `close`, it takes its snapshot once, however often it is called. */
  open(execution: ExecutionKey): Promise<void>;
  /** What changes from here until the next `open` or `close` is not the agent's work. */
  beginCheck(execution: ExecutionKey, stopped: AbortSignal): Promise<void>;
  /** Once `stopped` aborts, the execution's snapshots have a short while left. */
  close(execution: ExecutionKey, stopped?: AbortSignal): Promise<Bounds>;
  /** Fills `destination` with the files and the repositories that an execution left, or else with those of now. */
  restore(conversationId: string, executionId: string | undefined, destination: string): Promise<void>;
  /** Records the workspace so fully that it can be got back once `next` has replaced it. */
  keepBefore(conversationId: string, next: Point): Promise<Required<Point>>;
  /** Where the snapshots and the states of the repositories are kept. */
  placesOf(conversationId: string): { snapshots: string; history: RepositoryHistory };
  /** Fails the snapshots under way, of one conversation or of all. */
  abandon(conversationId?: string): void;
  /** `undefined` until the execution is closed. */
  boundsOf(execution: ExecutionKey): Promise<Bounds | undefined>;
  /** Runs `work` once the conversation's earlier snapshots are taken, and before any later one. */
  inTurn<Result>(conversationId: string, work: () => Promise<Result>): Promise<Result>;
}

export function createHistory(workspaces: Workspaces, sandbox: GitSandbox | undefined): History {
  const inTurn = createKeyedLock();
  const underWay = createStoppable(inTurn);
  // An open store remembers what the workspace's repository tracks, which saves a process for each snapshot.
  const recent = new Map<string, Snapshots>();
  // Without a baseline, the closing snapshot would say that nothing had changed.
  const failedOpenings = new Map<string, unknown>();
  const overlaps = new Overlaps();
  const recordOf = (execution: ExecutionKey): string =>
    join(workspaces.executionDirectory(execution), 'snapshots.json');
  const failureRecordOf = (execution: ExecutionKey): string =>
    join(workspaces.executionDirectory(execution), 'failed-opening.json');

  function snapshotsOf(conversationId: string, workspace?: string): Snapshots {
    return openSnapshots({
      directory: placesOf(conversationId).snapshots,
      workspace: workspace ?? join(workspaces.directoryOf(conversationId), 'workspace'),
      sandbox,
      repository: () => workspaces.repositoryOf(conversationId),
    });
  }

  function placesOf(conversationId: string): ReturnType<History['placesOf']> {
    const directory = workspaces.directoryOf(conversationId);
    const snapshots = join(directory, 'snapshots');
    // The links lie outside what is saved for other nodes, where each would be a second copy.
    const history = { records: join(snapshots, 'repository'), objects: join(directory, 'git-objects') };
    return { snapshots, history };
  }

  function openStore(conversationId: string, workspace: string): Snapshots {
    const key = JSON.stringify([conversationId, workspace]);
    const snapshots = recent.get(key) ?? snapshotsOf(conversationId, workspace);
    recent.delete(key);
    recent.set(key, snapshots);
    const [oldest = ''] = recent.keys();
    if (recent.size > MAX_RECENT) recent.delete(oldest);
    return snapshots;
  }

  async function take(conversationId: string, signal: AbortSignal): Promise<Snapshot> {
    return openStore(conversationId, await workspaces.pathOf(conversationId)).take(signal);
  }

  /** `snapshot` tells which folders may be nested repositories, and so does `next`, which is about to replace it. */
  async function recordGit(
    conversationId: string,
    { workspace, snapshot, next }: { workspace: string; snapshot: string; next?: Point },
    signal?: AbortSignal,
  ): Promise<Required<Pick<Point, 'repository' | 'outer'>>> {
    const snapshots = snapshotsOf(conversationId);
    const [present, coming, around] = await Promise.all([
      snapshots.folders(snapshot),
      next ? snapshots.folders(next.after) : [],
      workspaces.repositoryOf(conversationId),
    ]);
    const record = (
      top: string,
      folders: string[],
      replacedBy: Point['repository'],
    ): Promise<string | null> =>
      recordRepositories(
        placesOf(conversationId).history,
        { workspace: top, folders, outer: around },
        { signal, replacedBy },
      );
    const [repository, outer] = await Promise.all([
      record(workspace, [...new Set([...present, ...coming])], next?.repository),
      around && around.root !== workspace ? record(around.root, [], next?.outer) : null,
    ]);
    return { repository, outer };
  }

  async function keepBefore(
    conversationId: string,
    next: Point,
    signal: AbortSignal,
  ): Promise<Required<Point>> {
    const workspace = await workspaces.pathOf(conversationId);
    // The git state of the repository around a subfolder goes back too.
    const reach = (await workspaces.repositoryOf(conversationId))?.root ?? workspace;
    if (overlaps.isAnotherAtWork(conversationId, reach))
      throw new ProtocolError(
        'INVALID_STATE',
        'Another conversation is at work in the same directory or repository. Rewind once its execution has ended.',
      );
    const { id, unheld, skipped } = await take(conversationId, signal);
    if (skipped.includes('.'))
      throw new ProtocolError(
        'INVALID_STATE',
        'The workspace cannot be read. Change its mode, and rewind again.',
      );
    return {
      after: id,
      unheld,
      ...(await recordGit(conversationId, { workspace, snapshot: id, next }, signal)),
    };
  }

  async function open(execution: ExecutionKey, signal: AbortSignal): Promise<void> {
    const { conversationId } = execution;
    const record = await readRecord(recordOf(execution), BoundsSchema);
    const isOpen = record !== undefined && record.after === undefined;
    // Rounded up, since files have finer times.
    const at = Date.now() + 1;
    if (!isOpen || !overlaps.has(conversationId))
      overlaps.begin(conversationId, await workspaces.pathOf(conversationId));
    if (isOpen) return endCheck(execution, record, signal);
    const { id, skipped, unheld } = await take(conversationId, signal);
    // A closing snapshot is found here only when a crash kept its terminal event out of the log.
    const { before = id, skipped: skippedEarlier, wasShared } = record ?? {};
    const opening = { at, unheld };
    await writeRecord(recordOf(execution), { before, skipped, opening, skippedEarlier, wasShared });
  }

  async function beginCheck(execution: ExecutionKey, signal: AbortSignal): Promise<void> {
    const record = await readRecord(recordOf(execution), BoundsSchema);
    if (!record?.opening || checkUnderWay(record)) return;
    const { id } = await take(execution.conversationId, signal);
    await writeRecord(recordOf(execution), { ...record, checks: [...(record.checks ?? []), { before: id }] });
  }

  async function endCheck(execution: ExecutionKey, record: BoundsRecord, signal: AbortSignal): Promise<void> {
    const check = checkUnderWay(record);
    if (!check) return;
    check.after = (await take(execution.conversationId, signal)).id;
    await writeRecord(recordOf(execution), record);
  }

  /** The turn runs without a baseline, so the next server must not take a later snapshot for one. */
  async function noteFailedOpening(
    execution: ExecutionKey,
    error: unknown,
    signal: AbortSignal,
  ): Promise<never> {
    failedOpenings.set(execution.id, error);
    if (!signal.aborted) await writeRecord(failureRecordOf(execution), String(error)).catch(() => {});
    throw error;
  }

  async function close(execution: ExecutionKey, signal: AbortSignal): Promise<Bounds> {
    const { conversationId } = execution;
    const failure = failedOpenings.get(execution.id);
    if (failedOpenings.delete(execution.id)) throw failure;
    const earlierFailure = await readRecord(failureRecordOf(execution), z.string());
    if (earlierFailure !== undefined) throw new Error(earlierFailure);
    const record = await readRecord(recordOf(execution), BoundsSchema);
    if (record?.after !== undefined) return { ...record, after: record.after };
    const workspace = await workspaces.pathOf(conversationId);
    const snapshots = openStore(conversationId, workspace);
    const closing = await snapshots.take(signal);
    // An execution that never began changed nothing, and can still be forked from.
    const { before, skipped, opening } = record ?? { before: closing.id, skipped: closing.skipped };
    const wasShared = overlaps.end(conversationId) || record?.wasShared;
    const [baseline, git, outside] = await Promise.all([
      snapshots.baseline({ id: before, skipped, at: Date.now(), unheld: [], ...opening }, closing),
      recordGit(conversationId, { workspace, snapshot: closing.id }, signal),
      opening ? snapshots.changedOutside(opening.at, signal) : [],
    ]);
    const omitted = [...new Set([...(record?.skippedEarlier ?? []), ...baseline.omitted, ...outside])];
    const point = { after: closing.id, unheld: closing.unheld, ...git };
    const checks = (record?.checks ?? []).map(({ before, after = closing.id }) => ({ before, after }));
    const withChecks = await snapshots.withOthersChanges({ before: baseline.id, after: closing.id }, checks);
    await addByproductSpan(workspaces.directoryOf(conversationId), baseline.id, withChecks);
    const bounds = {
      before: withChecks,
      ...point,
      skipped: omitted,
      wasShared,
      ...(!record && { neverBegan: true as const }),
    };
    await writeRecord(recordOf(execution), bounds);
    return bounds;
  }

  function inspectNow(conversationId: string): Promise<Snapshot> {
    return underWay.run({ conversationId }, (signal) => take(conversationId, signal));
  }

  async function takeNow(conversationId: string): Promise<string> {
    return (await inspectNow(conversationId)).id;
  }

  async function executionsOf(conversationId: string): Promise<{ ids: string[]; hasBegun: boolean }> {
    const ids: string[] = [];
    let hasBegun = false;
    for (const id of await namesIn(join(workspaces.directoryOf(conversationId), 'executions'))) {
      const record = await readRecord(recordOf({ id, conversationId }), BoundsSchema);
      if (record) ids.push(id);
      hasBegun ||= record ? !record.neverBegan : existsSync(failureRecordOf({ id, conversationId }));
    }
    return { ids, hasBegun };
  }

  async function boundsOf(execution: ExecutionKey): Promise<Bounds | undefined> {
    const record = await readRecord(recordOf(execution), BoundsSchema);
    return record?.after === undefined ? undefined : { ...record, after: record.after };
  }

  async function restore(conversationId: string, id: string | undefined, to: string): Promise<void> {
    const point: Point | undefined =
      id === undefined ? { after: await takeNow(conversationId) } : await boundsOf({ id, conversationId });
    if (!point) {
      const message = `No snapshot was taken of the execution ${id}. Fork from another one.`;
      throw new ProtocolError('INVALID_STATE', message);
    }
    // The snapshot is whole without the source's directory, which may have moved since.
    const workspace = await workspaces.pathOf(conversationId).catch((error): undefined => {
      if (error instanceof ProtocolError && error.code === 'FORBIDDEN') throw error;
    });
    await snapshotsOf(conversationId).restore(point.after, to);
    const {
      repository = workspace &&
        (await recordGit(conversationId, { workspace, snapshot: point.after })).repository,
    } = point;
    if (!repository) return;
    const source = workspace
      ? { workspace, outer: await workspaces.repositoryOf(conversationId) }
      : undefined;
    await restoreRepositories(placesOf(conversationId).history, repository, { source, to, sandbox });
  }

  return {
    snapshotsOf,
    inTurn,
    takeNow,
    inspectNow,
    executionsOf,
    boundsOf,
    restore,
    placesOf,
    keepBefore: (conversationId, next) =>
      underWay.run({ conversationId }, (signal) => keepBefore(conversationId, next, signal)),
    abandon(conversationId) {
      if (conversationId) overlaps.end(conversationId);
      underWay.abandon(conversationId);
    },
    open: (execution) =>
      underWay.run(execution, (signal) =>
        open(execution, signal).catch((error) => noteFailedOpening(execution, error, signal)),
      ),
    beginCheck: (execution, stopped) =>
      underWay.run(execution, (signal) => beginCheck(execution, signal), stopped),
    close: (execution, stopped) =>
      underWay
        .run(execution, (signal) => close(execution, signal), stopped)
        .finally(() => overlaps.end(execution.conversationId)),
  };
}

function checkUnderWay({ checks }: BoundsRecord): { after?: string | undefined } | undefined {
  return checks?.find(({ after }) => after === undefined);
}
