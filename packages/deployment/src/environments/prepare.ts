import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from '@harness-runtime/core';
import type { Preparation } from '@harness-runtime/core/internal';
import type { LocalHost } from '@harness-runtime/host';
import {
  keepOnlyTools,
  removeDirectory,
  SETUP_TMP_FOLDER,
  TOOLS_FOLDER,
  writeProvision,
} from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import type { SetupCache } from './cache/cache.ts';
import type { SavedEnvironment } from './handlers.ts';
import {
  addSetupChanges,
  readSetupState,
  type SetupFiles,
  type SetupState,
  writeSetupState,
} from './record.ts';
import { scrub } from './scrub.ts';
import { spellingsOf } from './spellings.ts';

/** The clock that stamps files may lag by a tick. */
const CLOCK_TICK_MS = 20;
const NAMES_IN_NOTICE = 10;

export interface PrepareOptions {
  store: Store;
  host: LocalHost;
  cache: SetupCache;
  /** Absent where no snapshots are taken. */
  files: SetupFiles | undefined;
  find(tenant: string, id: string): Promise<SavedEnvironment | undefined>;
}

/** Sets a conversation up once. It then keeps that result and those variables, whatever becomes of the environment. */
export async function prepare(options: PrepareOptions, preparation: Preparation): Promise<void> {
  const { host, files } = options;
  const { conversationId, effectiveConfig } = preparation.execution;
  const directory = host.conversationDirectory(conversationId);
  await files?.settle(conversationId);
  const state = await readSetupState(directory);
  const id = effectiveConfig.environmentId ?? state.environmentId;
  if (id === undefined) return;
  if (state.done) {
    if (id === state.environmentId) return;
    const message = `This conversation keeps the environment ${state.environmentId}, which it was set up with. The profile's environment ${id} is for a new conversation.`;
    return preparation.notify({ code: 'ENVIRONMENT_KEPT', message });
  }
  const saved = await options.find(preparation.tenant, id);
  if (!saved)
    throw failed(
      `The environment ${id} has been deleted. Save it again, or start a conversation without it.`,
    );
  await setUp(options, preparation, saved, state);
}

async function setUp(
  { store, host, cache, files }: PrepareOptions,
  preparation: Preparation,
  saved: SavedEnvironment,
  state: SetupState,
): Promise<void> {
  const { tenant, execution, signal, notify } = preparation;
  const { conversationId } = execution;
  const { secrets } = saved;
  const { id, setup, env, network } = saved.environment;
  const directory = host.conversationDirectory(conversationId);
  const earlier = await files?.history.executionsOf(conversationId);
  const hadAgent = state.isFromAgent || earlier?.hasBegun;
  if (hadAgent && Object.keys(secrets).length > 0)
    throw failed(
      `The environment ${id} has secrets, and an agent has already worked in these files, so their scripts could hand it the secrets. Start a new conversation with this environment.`,
    );
  try {
    if (network) host.admitSetupNetwork(network);
  } catch (error) {
    throw failed(messageOf(error));
  }
  await preparation.begin();

  const workspace = await (files?.workspaces.pathOf(conversationId) ??
    host.workspaceOf(conversationId).then(({ path }) => path));
  const open = state.open ?? {
    before: await files?.history.takeNow(conversationId),
    at: Date.now() - CLOCK_TICK_MS,
  };
  const begun = { isFromAgent: state.isFromAgent, environmentId: id };
  await writeSetupState(directory, { ...begun, open });
  const tools = join(await realpath(directory), TOOLS_FOLDER);
  await removeDirectory(tools);
  await mkdir(tools, { mode: 0o700 });
  await writeProvision(directory, { variables: env, tools: [] });
  let isClean = !state.open;

  /** It is part of the run, so that the cache keeps no secret. */
  async function cleanUp(): Promise<void> {
    await removeDirectory(join(directory, SETUP_TMP_FOLDER));
    await keepOnlyTools(tools);
    const root = (await host.boundRepository(conversationId))?.root ?? workspace;
    const isOffLimits = await files?.workspaces.offLimitsIn(root);
    const scrubbing = { secrets: Object.values(secrets), since: open.at };
    const changed = [
      ...(await scrub(root, {
        ...scrubbing,
        isOffLimits: (path) => isOffLimits?.(join(root, path)) ?? false,
      })),
      ...(await scrub(tools, { ...scrubbing, isInstalled: true })).map((path) => `~/${path}`),
    ];
    isClean = true;
    if (changed.length === 0) return;
    const more = changed.length > NAMES_IN_NOTICE ? ` and ${changed.length - NAMES_IN_NOTICE} more` : '';
    const message = `Setup left a secret in ${changed.slice(0, NAMES_IN_NOTICE).join(', ')}${more}. It has been replaced by stars there.`;
    notify({ code: 'SETUP_SECRET_REMOVED', message });
  }

  async function run(): Promise<void> {
    isClean = false;
    const masked = Object.values(secrets).flatMap(spellingsOf);
    await preparation.run({ commands: setup, secrets, masked, network }).finally(cleanUp);
  }

  /** Gives what the snapshots leave out. */
  async function noteChanges(): Promise<string[]> {
    const after = await files?.history.inspectNow(conversationId);
    if (after && open.before) await addSetupChanges(directory, open.before, after.id);
    return after?.unheld ?? [];
  }

  const { git, forkedFrom } = (await store.getConversation(tenant, conversationId)) ?? {};
  const isPristine = !hadAgent && !state.environmentId && !forkedFrom;
  const environment = { id, setup, env, secrets, network };
  try {
    await cache.prepare(
      { tenant, environment, workspace, home: tools, git, isPristine, signal, notify },
      run,
    );
  } catch (error) {
    if (isClean)
      await noteChanges().then(
        () => writeSetupState(directory, begun),
        () => {},
      );
    throw error;
  }
  await writeProvision(directory, { variables: env, tools: await keepOnlyTools(tools) });
  const done = { workspace, tools, unheld: await noteChanges(), earlier: earlier?.ids ?? [] };
  await writeSetupState(directory, { ...begun, done });
}

function failed(message: string): ProtocolError {
  return new ProtocolError('SETUP_FAILED', message);
}
