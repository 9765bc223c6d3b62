import { join } from 'node:path';
import type { LocalHost } from '@harness-runtime/host';
import {
  keepOnlyTools,
  removeDirectory,
  SETUP_TMP_FOLDER,
  TOOLS_FOLDER,
} from '@harness-runtime/host/internal';
import type { EventData } from '@harness-runtime/protocol';
import type { SetupFiles } from './record.ts';
import { scrub } from './scrub.ts';

const NAMES_IN_NOTICE = 10;

export interface SetupSite {
  host: LocalHost;
  /** Absent where no snapshots are taken. */
  files: SetupFiles | undefined;
}

export async function workspaceOf({ host, files }: SetupSite, conversationId: string): Promise<string> {
  return files ? files.workspaces.pathOf(conversationId) : (await host.workspaceOf(conversationId)).path;
}

/** Removes what a setup that began at `since` has left and no agent may see. Tells of the files that held a secret. */
export async function cleanUp(
  site: SetupSite,
  conversationId: string,
  { secrets, since }: { secrets: Record<string, string>; since: number },
): Promise<EventData<'notice'>[]> {
  const { host, files } = site;
  const directory = host.conversationDirectory(conversationId);
  const tools = join(directory, TOOLS_FOLDER);
  await removeDirectory(join(directory, SETUP_TMP_FOLDER));
  await keepOnlyTools(tools);
  const root =
    (await host.boundRepository(conversationId))?.root ?? (await workspaceOf(site, conversationId));
  const isOffLimits = await (files ? files.workspaces.offLimitsIn(root) : host.hiddenIn(root));
  const scrubbing = { secrets: Object.values(secrets), since };
  const changed = [
    ...(await scrub(root, { ...scrubbing, isOffLimits: (path) => isOffLimits(join(root, path)) })),
    ...(await scrub(tools, { ...scrubbing, isInstalled: true })).map((path) => `~/${path}`),
  ];
  if (changed.length === 0) return [];
  const more = changed.length > NAMES_IN_NOTICE ? ` and ${changed.length - NAMES_IN_NOTICE} more` : '';
  const message = `Setup left a secret in ${changed.slice(0, NAMES_IN_NOTICE).join(', ')}${more}. It has been replaced by stars there.`;
  return [{ code: 'SETUP_SECRET_REMOVED', message }];
}
