import { join } from 'node:path';
import type { Store } from '@harness-runtime/core';
import { type Byproducts, copyByproducts, readByproducts, type Work } from '@harness-runtime/host/internal';
import { z } from 'zod';
import { COLLECTIONS } from '../collections.ts';
import { namesIn, readRecord, writeRecord } from '../disk.ts';
import { readSetupState } from '../environments/record.ts';
import { readByproductSpans } from '../files/byproducts.ts';
import type { History } from '../files/history.ts';
import { placedFilesIn } from '../files/input.ts';
import type { Workspaces } from '../files/workspaces.ts';
import { recordsOf } from '../records.ts';

const version = z.string().optional();
/** What a fork knows of its source. */
const InheritedSchema = z.object({
  pushed: z.array(z.string()),
  attachments: z.array(z.object({ path: z.string(), object: z.string() })),
  byproducts: z.array(
    z.tuple([
      z.string(),
      z.object({ before: version, after: version, between: z.array(z.string()).optional() }),
    ]),
  ),
});

/** Tells the agent's work in a clone from what others put there. */
export interface Works {
  pathOf: Workspaces['pathOf'];
  /** Where the server makes its own copies of the conversation's repository. It is not saved for other nodes. */
  scratchOf(id: string): string;
  /** As the workspace is now. */
  take(id: string): Promise<Work>;
  /** The commits that it or its sources brought to the remote. They are the agent's work, wherever they are found. */
  pushedBy(tenant: string, id: string): Promise<string[]>;
  /** Lets a fork tell the same. It gains no right to replace a branch of its source's. */
  inherit(tenant: string, forkId: string, sourceId: string): Promise<void>;
}

export function createWorks(store: Store, workspaces: Workspaces, history: History): Works {
  const inheritedOf = (id: string): string => join(workspaces.directoryOf(id), 'inherited.json');
  const snapshotsOf = (id: string): string => history.placesOf(id).snapshots;

  async function byproductsOf(id: string, now?: string): Promise<Byproducts> {
    const inherited = await readRecord(inheritedOf(id), InheritedSchema);
    const spans = await readByproductSpans(workspaces.directoryOf(id));
    // No agent works until a setup that is under way, or was cut off, has ended.
    const { open } = await readSetupState(workspaces.directoryOf(id));
    if (open?.before && now) spans.push({ before: open.before, after: now });
    return readByproducts(snapshotsOf(id), spans, inherited?.byproducts ?? []);
  }

  async function attachmentsOf(conversationId: string, now?: string): Promise<Work['attachments']> {
    const found = (await readRecord(inheritedOf(conversationId), InheritedSchema))?.attachments ?? [];
    for (const id of await namesIn(join(workspaces.directoryOf(conversationId), 'executions'))) {
      for (const path of await placedFilesIn(workspaces.executionDirectory({ id, conversationId }))) {
        const snapshot = (await history.boundsOf({ id, conversationId }))?.before ?? now;
        const file = snapshot && (await history.snapshotsOf(conversationId).openFile(snapshot, path));
        if (file) found.push({ path, object: file.object });
      }
    }
    return found;
  }

  async function pushedBy(tenant: string, id: string): Promise<string[]> {
    const own = await recordsOf(store, COLLECTIONS.pushes, tenant).get(id);
    const inherited = await readRecord(inheritedOf(id), InheritedSchema);
    return [...(own?.commits ?? []), ...(inherited?.pushed ?? [])];
  }

  return {
    pushedBy,
    pathOf: workspaces.pathOf,
    scratchOf: (id) => join(workspaces.directoryOf(id), 'transfers'),
    async take(id) {
      const now = await history.inspectNow(id);
      return {
        workspace: await workspaces.pathOf(id),
        snapshots: snapshotsOf(id),
        now,
        byproducts: await byproductsOf(id, now.id),
        attachments: await attachmentsOf(id, now.id),
      };
    },
    async inherit(tenant, forkId, sourceId) {
      const pushed = await pushedBy(tenant, sourceId);
      const [attachments, byproducts] = [await attachmentsOf(sourceId), await byproductsOf(sourceId)];
      if (pushed.length + attachments.length + byproducts.size === 0) return;
      await copyByproducts(byproducts, snapshotsOf(sourceId), snapshotsOf(forkId));
      await writeRecord(inheritedOf(forkId), { pushed, attachments, byproducts: [...byproducts] });
    },
  };
}
