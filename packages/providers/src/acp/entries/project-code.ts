import { constants, lstat, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';

const MAX_SETTINGS_BYTES = 1024 * 1024;

/**
 * For a harness that runs the code in these places of a project, and has no switch that stops it. A place is a folder,
 * or a JSON file of settings, which counts only if it speaks of hooks or plugins.
 */
export async function refuseProjectCode(harness: string, workspace: string, places: string[]): Promise<void> {
  for (const folder of await projectFolders(workspace)) {
    for (const path of places.map((place) => join(folder, place))) {
      if (!(await (path.endsWith('.json') ? mayNameCode(path) : exists(path)))) continue;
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

/** Only a yes or no comes of the text, and neither a link nor a FIFO is read. */
async function mayNameCode(path: string): Promise<boolean> {
  const info = await lstat(path).catch(() => undefined);
  if (!info) return false;
  if (!info.isFile() || info.size > MAX_SETTINGS_BYTES) return true;
  const flag = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
  const text = await readFile(path, { encoding: 'utf8', flag }).catch(() => undefined);
  // A key can also be spelled with escapes.
  return text === undefined || /hooks"|plugins"|\\u00[4-7]/i.test(text);
}

function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}
