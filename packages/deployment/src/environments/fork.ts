import { copyFile, lstat, lutimes, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  copyEntry,
  covers,
  onDisk,
  PROVISION_FILE,
  readable,
  type Selection,
  TOOLS_FOLDER,
  unlessMissing,
  walk,
} from '@harness-runtime/host/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { makeDirectory } from '../disk.ts';
import { readSetupState, type SetupFiles, writeSetupState } from './record.ts';

/**
 * Lets `restore` fill a fork from a snapshot, and adds a copy of what its source's setup installed. Running setup again would show
 * the secrets to scripts that an agent may have changed.
 */
export async function forkSetup(
  { workspaces, history }: SetupFiles,
  id: string,
  { conversationId, executionId }: { conversationId: string; executionId?: string | undefined },
  restore: () => Promise<void>,
): Promise<void> {
  const [from, to] = [workspaces.directoryOf(conversationId), workspaces.directoryOf(id)];
  const { done, ...state } = await readSetupState(from);
  if (state.open) throw setupIsUnderWay();
  await restore();
  if (!done && !isDeepStrictEqual(await readSetupState(from), state)) throw setupIsUnderWay();
  if (!done || done.earlier.includes(executionId ?? '')) {
    const hadAgent = state.hadAgent || (!done && (await history.executionsOf(conversationId)).hasBegun);
    if (hadAgent || state.environmentId) await writeSetupState(to, { ...state, hadAgent });
    return;
  }
  const workspace = await workspaces.pathOf(conversationId);
  const isOffLimits = await workspaces.offLimitsIn(workspace);
  const isLeftOut = covers(done.unheld);
  const above = new Set(done.unheld.flatMap(foldersOf));
  await addMissing(
    workspace,
    await realpath(join(to, 'workspace')),
    (path) => (above.has(path) || isLeftOut(path)) && !isOffLimits(join(workspace, readable(path))),
  );
  await makeDirectory(join(to, TOOLS_FOLDER));
  await addMissing(join(from, TOOLS_FOLDER), join(to, TOOLS_FOLDER), () => true);
  await copyFile(join(from, PROVISION_FILE), join(to, PROVISION_FILE));
  await writeSetupState(to, { ...state, done: { ...done, earlier: [] } });
}

function setupIsUnderWay(): ProtocolError {
  const message =
    'Setup is under way in this conversation, so its files may hold secrets. Fork once it has ended.';
  return new ProtocolError('INVALID_STATE', message);
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Replaces nothing, and writes through no link that the destination has. */
async function addMissing(from: string, to: string, includes: Selection['includes']): Promise<void> {
  const blocked = new Set<string>();
  const made = new Set<string>();
  const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  const selection: Selection = {
    includes: (path) => !blocked.has(parentOf(path)) && includes(path),
    onOmitted() {},
  };
  for await (const entry of walk(from, selection)) {
    const place = onDisk(to, entry.path);
    const present = made.has(parentOf(entry.path)) ? undefined : await lstat(place).catch(unlessMissing);
    const isCopied = !present && (await copyEntry(entry, place, selection));
    // Or a build tool would take old output for newer than the sources.
    if (isCopied && entry.stats.isFile()) await lutimes(place, entry.stats.atime, entry.stats.mtime);
    if (entry.stats.isDirectory() && !present?.isDirectory()) (present ? blocked : made).add(entry.path);
  }
}
