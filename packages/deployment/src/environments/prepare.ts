import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from '@harness-runtime/core';
import type { Preparation } from '@harness-runtime/core/internal';
import {
  keepOnlyTools,
  removeDirectory,
  setupFilesOf,
  TOOLS_FOLDER,
  writeProvision,
} from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { messageOf, untilAborted } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../collections.ts';
import { isWithin } from '../disk.ts';
import { addByproductSpan } from '../files/byproducts.ts';
import { recordsOf } from '../records.ts';
import type { SetupCache } from './cache/cache.ts';
import { cleanUp, type SetupSite, searchOf, workspaceOf } from './clean-up.ts';
import type { SavedEnvironment } from './handlers.ts';
import { readSetupState, type SetupState, writeSetupState } from './record.ts';
import { findOwn } from './scrub.ts';
import { spellingsOf } from './spellings.ts';

/** The clock that stamps files may lag by a tick. */
const CLOCK_TICK_MS = 20;

export interface PrepareOptions extends SetupSite {
  store: Store;
  cache: SetupCache;
  find(tenant: string, id: string): Promise<SavedEnvironment | undefined>;
}

/** Sets a conversation up once. It then keeps that result and those variables, whatever becomes of the environment. */
export async function prepare(options: PrepareOptions, preparation: Preparation): Promise<void> {
  const { conversationId, effectiveConfig } = preparation.execution;
  const { open, ...state } = await readSetupState(options.host.conversationDirectory(conversationId));
  const id = effectiveConfig.environmentId ?? state.environmentId;
  if (id === undefined) return;
  await options.files?.settle(conversationId);
  if (open)
    for (const notice of await finishCutOff(options, preparation.tenant, conversationId))
      preparation.notify(notice);
  if (state.done) {
    await followMove(options, preparation, state, state.done);
    if (id === state.environmentId) return;
    const message = `This conversation keeps the environment ${state.environmentId}, which it was set up with. The profile's environment ${id} is for a new conversation.`;
    return preparation.notify({ code: 'ENVIRONMENT_KEPT', message });
  }
  const saved = await options.find(preparation.tenant, id);
  if (!saved)
    throw failed(
      `The environment ${id} has been deleted. Save it again, or start a conversation without it.`,
    );
  const { ids: earlier = [], hasBegun } = (await options.files?.history.executionsOf(conversationId)) ?? {};
  const hadAgent = state.hadAgent || hasBegun;
  if (hadAgent && saved.environment.secretNames.length > 0)
    throw failed(
      `The environment ${id} has secrets, and an agent has already worked in these files, so a script that it changed could hand them over. Start a new conversation with this environment.`,
    );
  try {
    if (saved.environment.network) options.host.admitSetupNetwork(saved.environment.network);
  } catch (error) {
    throw failed(messageOf(error));
  }
  await preparation.begin();
  await setUp(options, preparation, saved, { state: { ...state, hadAgent }, earlier });
}

/** Does what a try that a crash cut off could not, so that no snapshot and no fork gets its secrets. */
export async function finishCutOff(
  options: PrepareOptions,
  tenant: string,
  conversationId: string,
): ReturnType<typeof cleanUp> {
  const directory = options.host.conversationDirectory(conversationId);
  const { open, ...state } = await readSetupState(directory);
  if (!open) return [];
  const copies = recordsOf(options.store, COLLECTIONS.setupSecrets, tenant);
  // A power loss may have taken the copy and left the files.
  const secrets =
    (await copies.get(idOfTry(conversationId, open))) ??
    (await options.find(tenant, state.environmentId ?? ''))?.secrets ??
    {};
  const notices = await cleanUp(options, conversationId, { secrets, open });
  await noteChanges(options, conversationId, open.before);
  await writeSetupState(directory, state);
  // In a cluster the last save may have the unclean files, so the copy stays until the conversation goes.
  if (!options.store.cluster) await copies.remove(idOfTry(conversationId, open));
  return notices;
}

function idOfTry(conversationId: string, { at }: { at: number }): string {
  return `${conversationId}/${at}`;
}

async function setUp(
  options: PrepareOptions,
  { tenant, execution: { conversationId }, signal, notify, run }: Preparation,
  { environment: { id, setup, env, network }, secrets }: SavedEnvironment,
  { state, earlier }: { state: SetupState; earlier: string[] },
): Promise<void> {
  const { store, host, cache } = options;
  const { git } = (await store.getConversation(tenant, conversationId)) ?? {};
  const workspace = await workspaceOf(options, conversationId);
  const open: NonNullable<SetupState['open']> = {
    before: await snapshotOf(options, conversationId, signal),
    at: Date.now() - CLOCK_TICK_MS,
  };
  const begun = { hadAgent: state.hadAgent, environmentId: id };
  const directory = host.conversationDirectory(conversationId);
  await writeSetupState(directory, { ...begun, open });
  const tools = join(await realpath(directory), TOOLS_FOLDER);
  await removeDirectory(tools);
  await mkdir(tools, { mode: 0o700 });
  await writeProvision(directory, { variables: env, tools: [] });

  const copies = recordsOf(store, COLLECTIONS.setupSecrets, tenant);
  async function close(closed: SetupState): Promise<void> {
    await writeSetupState(directory, closed);
    if (open.own) await copies.remove(idOfTry(conversationId, open));
  }

  let isClean = true;
  async function runAndCleanUp(): Promise<void> {
    if (!open.own && Object.keys(secrets).length > 0) {
      const { root, search } = await searchOf(options, conversationId, secrets);
      open.own = await findOwn(root, search, signal);
      await copies.save(idOfTry(conversationId, open), secrets, { conversationId });
      await writeSetupState(directory, { ...begun, open });
    }
    isClean = false;
    try {
      await run({ commands: setup, secrets, masked: Object.values(secrets).flatMap(spellingsOf), network });
    } finally {
      // Before the cache takes the result, so that it keeps no secret.
      for (const notice of await cleanUp(options, conversationId, { secrets, open })) notify(notice);
      isClean = true;
    }
  }
  const isPristine = !state.hadAgent && !state.environmentId;
  const environment = { id, setup, env, secrets, network };
  try {
    await cache.prepare(
      { tenant, environment, workspace, home: tools, git, isPristine, signal, notify },
      runAndCleanUp,
    );
  } catch (error) {
    if (!isClean) throw error;
    await noteChanges(options, conversationId, open.before);
    await close(begun);
    throw error;
  }
  await writeProvision(directory, { variables: env, tools: await keepOnlyTools(tools) });
  const unheld = await noteChanges(options, conversationId, open.before);
  await close({ ...begun, done: { workspace, tools, unheld, earlier } });
}

/** Installed files hold absolute paths, which differ in a fork, and on a node with another data directory. */
async function followMove(
  options: PrepareOptions,
  { tenant, execution: { conversationId }, signal }: Preparation,
  state: SetupState,
  done: NonNullable<SetupState['done']>,
): Promise<void> {
  const directory = await realpath(options.host.conversationDirectory(conversationId));
  const [workspace, tools] = [await workspaceOf(options, conversationId), join(directory, TOOLS_FOLDER)];
  // A directory in place does not move, and is not the server's to rewrite.
  if (tools === done.tools || !isWithin(directory, workspace)) return;
  const before = await snapshotOf(options, conversationId, signal);
  await setupFilesOf(tenant, { workspace, home: tools }, signal).relocate(
    { workspace: done.workspace, home: done.tools },
    done.unheld,
  );
  await noteChanges(options, conversationId, before);
  await writeSetupState(directory, { ...state, done: { ...done, workspace, tools } });
}

/** Setup is worth running even where its changes cannot be measured, as a turn is. */
async function snapshotOf(
  { files }: SetupSite,
  conversationId: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  return (
    files &&
    untilAborted(
      files.history.takeNow(conversationId).catch(() => undefined),
      signal,
      0,
    )
  );
}

/** Gives what the snapshots leave out. */
async function noteChanges(
  { host, files }: SetupSite,
  conversationId: string,
  before: string | undefined,
): Promise<string[]> {
  const after = await files?.history.inspectNow(conversationId).catch(() => undefined);
  if (before && after) await addByproductSpan(host.conversationDirectory(conversationId), before, after.id);
  return after?.unheld ?? [];
}

function failed(message: string): ProtocolError {
  return new ProtocolError('SETUP_FAILED', message);
}
