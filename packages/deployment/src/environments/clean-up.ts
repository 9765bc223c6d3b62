import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { LocalHost } from '@harness-runtime/host';
import {
  keepOnlyTools,
  removeDirectory,
  SETUP_TMP_FOLDER,
  TOOLS_FOLDER,
} from '@harness-runtime/host/internal';
import type { EventData } from '@harness-runtime/protocol';
import type { SetupFiles, SetupState } from './record.ts';
import { scrub } from './scrub.ts';

const NAMES_IN_NOTICE = 10;
const MAX_COMPARED_BYTES = 16 * 1024 * 1024;

export interface SetupSite {
  host: LocalHost;
  /** Absent where no snapshots are taken. */
  files: SetupFiles | undefined;
}

export async function workspaceOf({ host, files }: SetupSite, conversationId: string): Promise<string> {
  return files ? files.workspaces.pathOf(conversationId) : (await host.workspaceOf(conversationId)).path;
}

/** Removes what the open try has left and no agent may see. Tells of the files that held a secret. */
export async function cleanUp(
  site: SetupSite,
  conversationId: string,
  { secrets, open }: { secrets: Record<string, string>; open: NonNullable<SetupState['open']> },
): Promise<EventData<'notice'>[]> {
  const { host, files } = site;
  const directory = host.conversationDirectory(conversationId);
  const tools = join(directory, TOOLS_FOLDER);
  await removeDirectory(join(directory, SETUP_TMP_FOLDER));
  await keepOnlyTools(tools);
  const workspace = await workspaceOf(site, conversationId);
  const root = (await host.boundRepository(conversationId))?.root ?? workspace;
  async function earlier(path: string): Promise<Buffer | undefined> {
    const snapshots = files?.history.snapshotsOf(conversationId);
    const file =
      open.before && (await snapshots?.openFile(open.before, relative(workspace, join(root, path))));
    return file ? buffer(file.read({ start: 0, end: MAX_COMPARED_BYTES })) : undefined;
  }
  const isOffLimits = await (files ? files.workspaces.offLimitsIn(root) : host.hiddenIn(root));
  const scrubbing = { secrets: Object.values(secrets), since: open.at };
  const changed = [
    ...(await scrub(root, { ...scrubbing, earlier, isOffLimits: (path) => isOffLimits(join(root, path)) })),
    ...(await scrub(tools, { ...scrubbing, isInstalled: true })).map((path) => `~/${path}`),
  ];
  if (changed.length === 0) return [];
  const more = changed.length > NAMES_IN_NOTICE ? ` and ${changed.length - NAMES_IN_NOTICE} more` : '';
  const message = `Setup left a secret in ${changed.slice(0, NAMES_IN_NOTICE).join(', ')}${more}. It has been replaced by stars there.`;
  return [{ code: 'SETUP_SECRET_REMOVED', message }];
}
