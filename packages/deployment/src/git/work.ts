import { join } from 'node:path';
import { type Byproducts, copyByproducts, readByproducts, type Work } from '@harness-runtime/host/internal';
import { z } from 'zod';
import { namesIn, readRecord, writeRecord } from '../disk.ts';
import { readByproductSpans } from '../files/byproducts.ts';
import type { History } from '../files/history.ts';
import { placedFilesIn } from '../files/input.ts';
import type { Workspaces } from '../files/workspaces.ts';

const version = z.string().optional();
/** What was not the agent's work in the source of a fork. */
const InheritedSchema = z.object({
  attachments: z.array(z.object({ path: z.string(), object: z.string() })),
  byproducts: z.array(z.tuple([z.string(), z.object({ before: version, after: version })])),
});

/** Tells the agent's work in a clone from what others put there. */
export interface Works {
  pathOf: Workspaces['pathOf'];
  /** Where the server makes its own copies of the conversation's repository. It is not saved for other nodes. */
  scratchOf(id: string): string;
  /** As the workspace is now. */
  take(id: string): Promise<Work>;
  /** Lets a fork know which of its files came as input, or from setup or a check. */
  inherit(forkId: string, sourceId: string): Promise<void>;
}

export function createWorks(workspaces: Workspaces, history: History): Works {
  const inheritedOf = (id: string): string => join(workspaces.directoryOf(id), 'inherited.json');
  const snapshotsOf = (id: string): string => history.placesOf(id).snapshots;

  async function byproductsOf(id: string): Promise<Byproducts> {
    const inherited = await readRecord(inheritedOf(id), InheritedSchema);
    const spans = await readByproductSpans(workspaces.directoryOf(id));
    return readByproducts(snapshotsOf(id), spans, inherited?.byproducts ?? []);
  }

  async function attachmentsOf(conversationId: string): Promise<Work['attachments']> {
    const found = (await readRecord(inheritedOf(conversationId), InheritedSchema))?.attachments ?? [];
    for (const id of await namesIn(join(workspaces.directoryOf(conversationId), 'executions'))) {
      for (const path of await placedFilesIn(workspaces.executionDirectory({ id, conversationId }))) {
        const bounds = await history.boundsOf({ id, conversationId });
        const file = bounds && (await history.snapshotsOf(conversationId).openFile(bounds.before, path));
        if (file) found.push({ path, object: file.object });
      }
    }
    return found;
  }

  return {
    pathOf: workspaces.pathOf,
    scratchOf: (id) => join(workspaces.directoryOf(id), 'transfers'),
    take: async (id) => ({
      workspace: await workspaces.pathOf(id),
      snapshots: snapshotsOf(id),
      now: await history.inspectNow(id),
      byproducts: await byproductsOf(id),
      attachments: await attachmentsOf(id),
    }),
    async inherit(forkId, sourceId) {
      const [attachments, byproducts] = [await attachmentsOf(sourceId), await byproductsOf(sourceId)];
      if (attachments.length + byproducts.size === 0) return;
      await copyByproducts(byproducts, snapshotsOf(sourceId), snapshotsOf(forkId));
      await writeRecord(inheritedOf(forkId), { attachments, byproducts: [...byproducts] });
    },
  };
}
