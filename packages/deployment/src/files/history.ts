import { join } from 'node:path';
import {
  createKeyedLock,
  type GitSandbox,
  openSnapshots,
  type Snapshot,
  type Snapshots,
} from '@harness-runtime/host/internal';
import { z } from 'zod';
import { readRecord, writeRecord } from '../disk.ts';
import type { ExecutionKey, Workspaces } from './workspaces.ts';

const MAX_RECENT = 256;

const BoundsSchema = z.object({
  before: z.string(),
  after: z.string().optional(),
  /** What the closing snapshot could not hold, and the opening one did not already lack. */
  skipped: z.array(z.string()),
});

/** The snapshots on either side of an execution. */
export type Bounds = z.infer<typeof BoundsSchema> & { after: string };

/** The snapshots of each conversation, and which of them belong to which execution. */
export interface History {
  /** For reading, which works even when the workspace is gone. */
  snapshotsOf(conversationId: string): Snapshots;
  takeNow(conversationId: string): Promise<string>;
  /** Like `close`, it takes its snapshot once, however often it is called. */
  open(execution: ExecutionKey): Promise<void>;
  close(execution: ExecutionKey): Promise<Bounds>;
  /** `undefined` until the execution is closed. */
  boundsOf(execution: ExecutionKey): Promise<Bounds | undefined>;
  /** Runs `work` once the conversation's earlier snapshots are taken, and before any later one. */
  inTurn<Result>(conversationId: string, work: () => Promise<Result>): Promise<Result>;
}

export function createHistory(workspaces: Workspaces, sandbox: GitSandbox | undefined): History {
  const inTurn = createKeyedLock();
  // An open store remembers what the workspace's repository tracks, which saves a process for each snapshot.
  const recent = new Map<string, Snapshots>();
  // Without a baseline, the closing snapshot would say that nothing had changed.
  const failedOpenings = new Map<string, unknown>();
  const recordOf = (execution: ExecutionKey): string =>
    join(workspaces.executionDirectory(execution), 'snapshots.json');

  function snapshotsOf(conversationId: string, workspace?: string): Snapshots {
    const directory = workspaces.directoryOf(conversationId);
    return openSnapshots({
      directory: join(directory, 'snapshots'),
      workspace: workspace ?? join(directory, 'workspace'),
      sandbox,
    });
  }

  async function take(conversationId: string): Promise<Snapshot> {
    const workspace = await workspaces.pathOf(conversationId);
    const key = JSON.stringify([conversationId, workspace]);
    const snapshots = recent.get(key) ?? snapshotsOf(conversationId, workspace);
    recent.delete(key);
    recent.set(key, snapshots);
    const [oldest = ''] = recent.keys();
    if (recent.size > MAX_RECENT) recent.delete(oldest);
    return snapshots.take();
  }

  async function open(execution: ExecutionKey): Promise<void> {
    const record = await readRecord(recordOf(execution), BoundsSchema);
    if (record && record.after === undefined) return;
    // A closing snapshot is found here only when a crash kept its terminal event out of the log.
    const { id, skipped } = record
      ? { id: record.before, skipped: record.skipped }
      : await take(execution.conversationId);
    await writeRecord(recordOf(execution), { before: id, skipped });
  }

  async function close(execution: ExecutionKey): Promise<Bounds> {
    const failure = failedOpenings.get(execution.id);
    if (failedOpenings.delete(execution.id)) throw failure;
    const record = await readRecord(recordOf(execution), BoundsSchema);
    if (record?.after !== undefined) return { ...record, after: record.after };
    const { id, skipped } = await take(execution.conversationId);
    const known = new Set(record?.skipped ?? skipped);
    // An execution that never began changed nothing, and can still be forked from.
    const bounds = {
      before: record?.before ?? id,
      after: id,
      skipped: skipped.filter((path) => !known.has(path)),
    };
    await writeRecord(recordOf(execution), bounds);
    return bounds;
  }

  return {
    snapshotsOf,
    inTurn,
    takeNow: (conversationId) => inTurn(conversationId, async () => (await take(conversationId)).id),
    open: (execution) =>
      inTurn(execution.conversationId, () =>
        open(execution).catch((error) => {
          failedOpenings.set(execution.id, error);
          throw error;
        }),
      ),
    close: (execution) => inTurn(execution.conversationId, () => close(execution)),
    async boundsOf(execution) {
      const record = await readRecord(recordOf(execution), BoundsSchema);
      return record?.after === undefined ? undefined : { ...record, after: record.after };
    },
  };
}
