import { join } from 'node:path';
import type { LocalHost } from '@harness-runtime/host';
import {
  keepOnlyTools,
  removeDirectory,
  SETUP_TMP_FOLDER,
  TOOLS_FOLDER,
} from '@harness-runtime/host/internal';
import type { EventData } from '@harness-runtime/protocol';
import type { SetupFiles, SetupState } from './record.ts';
import { type Search, scrub } from './scrub.ts';

const NAMES_IN_NOTICE = 10;

export interface SetupSite {
  host: LocalHost;
  /** Absent where no snapshots are taken. */
  files: SetupFiles | undefined;
}

export async function workspaceOf({ host, files }: SetupSite, conversationId: string): Promise<string> {
  return files ? files.workspaces.pathOf(conversationId) : (await host.workspaceOf(conversationId)).path;
}

/** All that setup can write to, apart from its home. */
export async function searchOf(
  site: SetupSite,
  conversationId: string,
  secrets: Record<string, string>,
): Promise<{ root: string; search: Search }> {
  const { host, files } = site;
  const root =
    (await host.boundRepository(conversationId))?.root ?? (await workspaceOf(site, conversationId));
  const isOffLimits = await (files ? files.workspaces.offLimitsIn(root) : host.hiddenIn(root));
  return {
    root,
    search: { secrets: Object.values(secrets), isOffLimits: (path) => isOffLimits(join(root, path)) },
  };
}

/** Removes what the open try has left and no agent may see. Tells of the files that held a secret. */
export async function cleanUp(
  site: SetupSite,
  conversationId: string,
  { secrets, open }: { secrets: Record<string, string>; open: NonNullable<SetupState['open']> },
): Promise<EventData<'notice'>[]> {
  const directory = site.host.conversationDirectory(conversationId);
  const tools = join(directory, TOOLS_FOLDER);
  await removeDirectory(join(directory, SETUP_TMP_FOLDER));
  await keepOnlyTools(tools);
  const { root, search } = await searchOf(site, conversationId, secrets);
  const inTools = { secrets: search.secrets, since: open.at, isInstalled: true };
  const changed = [
    ...(await scrub(root, { ...search, since: open.at, own: open.own })),
    ...(await scrub(tools, inTools)).map((path) => `~/${path}`),
  ];
  if (changed.length === 0) return [];
  const more = changed.length > NAMES_IN_NOTICE ? ` and ${changed.length - NAMES_IN_NOTICE} more` : '';
  const message = `Setup left a secret in ${changed.slice(0, NAMES_IN_NOTICE).join(', ')}${more}. It has been replaced by stars there.`;
  return [{ code: 'SETUP_SECRET_REMOVED', message }];
}
