import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionContext, Turn } from '@harness-runtime/core';
import type { WorkspaceCode } from './entry.ts';
import { withoutOmissions } from './omissions.ts';
import { displayPath, type Project, projectFolders, readProjectFile } from './workspace-files.ts';

const MAX_SETTINGS_BYTES = 1024 * 1024;
/** In the home, so that a conversation is told once however many processes serve it. */
const LAST_NOTICE_FILE = 'untrusted-workspace.txt';

/** Those of these places that the project has, from the repository's root down, as the agent would name them. */
export async function findWorkspaceCode(
  project: Project,
  places: readonly WorkspaceCode[],
): Promise<string[]> {
  const found = projectFolders(project).flatMap((folder) =>
    places.map(async (place) => {
      const path = join(folder, typeof place === 'string' ? place : place.path);
      if (!(await lstat(path).catch(() => undefined))) return [];
      if (typeof place === 'string') return displayPath(project, path);
      // A file that cannot be read whole might say anything.
      const file = await readProjectFile(withoutOmissions(project), path, MAX_SETTINGS_BYTES);
      const isHarmless = file && file.size <= MAX_SETTINGS_BYTES && !place.when.test(file.text);
      return isHarmless ? [] : displayPath(project, path);
    }),
  );
  return (await Promise.all(found)).flat();
}

/** Names the code that a session has left out for want of trust, unless the conversation's last notice named the same. */
export async function reportUntrustedCode(
  harness: string,
  places: readonly WorkspaceCode[],
  { host, config }: SessionContext,
  turn: Turn,
): Promise<void> {
  const [found, last] = await Promise.all([
    config.trustWorkspace ? [] : findWorkspaceCode(host, places),
    host.readFile(join(host.home, LAST_NOTICE_FILE), MAX_SETTINGS_BYTES),
  ]);
  const list = found.join(', ');
  if (list === (last?.text ?? '')) return;
  await host.writeFile(LAST_NOTICE_FILE, list);
  if (!list) return;
  const message = `${harness} runs without ${list}, which can run code. If you trust this workspace, set config.trustWorkspace, or pass --trust-workspace.`;
  await turn.emit({ type: 'notice', data: { code: 'WORKSPACE_UNTRUSTED', message } });
}
