import { lstat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';

/** For a harness that runs the code in these places of a project, and has no switch that stops it. */
export async function refuseProjectCode(harness: string, workspace: string, places: string[]): Promise<void> {
  for (const folder of await projectFolders(workspace)) {
    for (const path of places.map((place) => join(folder, place))) {
      if (!(await exists(path))) continue;
      throw new ProtocolError(
        'PROVIDER_ERROR',
        `${harness} was not started, because it would run the hooks or plugins of ${path} without asking. Remove them, or use another provider.`,
      );
    }
  }
}

/** The workspace, and the folders above it as far as the root of its repository, if it is in one. */
async function projectFolders(workspace: string): Promise<string[]> {
  const folders = [];
  for (let folder = workspace; folder !== dirname(folder); folder = dirname(folder)) {
    folders.push(folder);
    const git = await lstat(join(folder, '.git')).catch(() => undefined);
    if (git && (!git.isDirectory() || (await exists(join(folder, '.git/HEAD'))))) return folders;
  }
  return [workspace];
}

function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}
