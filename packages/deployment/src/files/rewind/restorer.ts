import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileRewind } from '@harness-runtime/core/internal';
import {
  type Change,
  changesOfRepositories,
  changesOfWorkTree,
  discardSteps,
  type GitSandbox,
  makeSubmoduleFolders,
  planSteps,
  rawOf,
  readable,
  removeDirectory,
  takeSteps,
} from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import { readRecord, writeRecord } from '../../disk.ts';
import { readSetupState } from '../../environments/record.ts';
import { type History, type Point, PointSchema } from '../history.ts';
import type { Workspaces } from '../workspaces.ts';

const JournalSchema = z.object({
  emptiesHomes: z.boolean(),
  steps: z.array(
    z.object({
      path: z.string(),
      held: z.object({ object: z.string(), bytes: z.number() }).optional(),
      staged: z.string().optional(),
    }),
  ),
});

export interface RestorerOptions {
  workspaces: Workspaces;
  history: History;
  sandbox: GitSandbox | undefined;
}

interface Planned {
  /** Writes down what is replaced, and what is to be done. */
  record(): Promise<void>;
  /** Writes the new files beside their places. */
  stage(): Promise<void>;
}

/** The work of a rewind on this machine's disk. Its caller has the conversation's files to itself. */
export interface Restorer {
  pointOf(id: string, to: FileRewind['to']): Promise<Point>;
  /** Changes nothing in the workspace. Gives nothing if there is nothing to do. */
  plan(id: string, rewind: FileRewind, target: Point): Promise<Planned | undefined>;
  /** Carries out what was recorded, or clears it away. It can be repeated. */
  finish(id: string, isCommitted: boolean): Promise<void>;
}

export function createRestorer({ workspaces, history, sandbox }: RestorerOptions): Restorer {
  const recordOf = (id: string, name: number | 'under-way'): string =>
    join(workspaces.directoryOf(id), 'rewinds', `${name}.json`);

  async function pointOf(id: string, to: FileRewind['to']): Promise<Point> {
    if ('undo' in to) {
      const replaced = await readRecord(recordOf(id, to.undo), PointSchema);
      if (replaced) return replaced;
      throw new ProtocolError('INVALID_STATE', `What the rewind ${to.undo} replaced is not on record.`);
    }
    if ((await readSetupState(workspaces.directoryOf(id))).done?.earlier.includes(to.executionId))
      throw new ProtocolError(
        'INVALID_STATE',
        `The execution ${to.executionId} ended before the conversation was set up, which no rewind undoes. Fork from it instead.`,
      );
    const bounds = await history.boundsOf({ id: to.executionId, conversationId: id });
    if (bounds) return { unheld: bounds.skipped.map(rawOf), ...bounds };
    const message = `No snapshot was taken of the execution ${to.executionId}. Rewind to another one.`;
    throw new ProtocolError('INVALID_STATE', message);
  }

  async function plan(id: string, rewind: FileRewind, target: Point): Promise<Planned | undefined> {
    const now = await history.keepBefore(id, target);
    if ((now.repository && target.repository === undefined) || (now.outer && target.outer === undefined))
      throw new ProtocolError(
        'INVALID_STATE',
        'That execution is from a release that did not record the git state, so it cannot be put back. Fork from it instead.',
      );
    // What the first try left because it was ignored may have stopped being so with that very rewind.
    const earlier = rewind.isRepeat
      ? await readRecord(recordOf(id, rewind.number - 1), PointSchema)
      : undefined;
    const workspace = await workspaces.pathOf(id);
    const places = history.placesOf(id);
    const site = {
      workspace,
      sandbox,
      history: places.history,
      around: await workspaces.repositoryOf(id),
      isPrivate: await workspaces.isPrivate(id),
      isTrusted: 'undo' in rewind.to,
    };
    const ofNow = { ...now, id: now.after, unheld: [...now.unheld, ...(earlier?.unheld ?? [])] };
    const { after, unheld = [], repository = null, outer = null } = target;
    const ofTarget = { id: after, unheld, repository, outer };
    const isOffLimits = await workspaces.offLimitsIn(workspace);
    const ofFiles = await changesOfWorkTree({ directory: places.snapshots, workspace }, ofNow, ofTarget);
    const ofGit = await changesOfRepositories(site, ofNow, ofTarget);
    const mayChange = ({ path }: Change): boolean =>
      path.startsWith('../') || !isOffLimits(join(workspace, readable(path)));
    const { steps, stage } = await planSteps(workspace, [...ofFiles, ...ofGit].filter(mayChange));
    if (!rewind.changesTurns && !steps.some(({ held, staged }) => held ?? staged)) return undefined;
    return {
      stage,
      async record() {
        await writeRecord(recordOf(id, rewind.number), now);
        await writeRecord(recordOf(id, 'under-way'), { steps, emptiesHomes: rewind.emptiesHomes });
      },
    };
  }

  async function finish(id: string, isCommitted: boolean): Promise<void> {
    const journal = await readRecord(recordOf(id, 'under-way'), JournalSchema);
    if (!journal) return;
    const workspace = await workspaces.pathOf(id);
    if (isCommitted) {
      await takeSteps(workspace, journal.steps);
      await makeSubmoduleFolders(workspace);
      if (journal.emptiesHomes) await removeDirectory(join(workspaces.directoryOf(id), 'home'));
    } else await discardSteps(workspace, journal.steps);
    await rm(recordOf(id, 'under-way'));
  }

  return { pointOf, plan, finish };
}
