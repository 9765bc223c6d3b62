import { constants, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';

const PLUGIN_FOLDERS = ['.opencode/plugin', '.opencode/plugins'];
const CONFIG_FILES = [
  'opencode.json',
  'opencode.jsonc',
  '.opencode/opencode.json',
  '.opencode/opencode.jsonc',
];
const MAX_CONFIG_BYTES = 1024 * 1024;

/** OpenCode runs a project's plugins even when told to ignore its config, and has no switch that stops it. */
export async function refusePlugins(host: SessionHost): Promise<void> {
  for (let folder = host.workspace; ; folder = dirname(folder)) {
    const found = await pluginsIn(folder, host);
    if (found) {
      throw new ProtocolError(
        'PROVIDER_ERROR',
        `OpenCode was not started, because it would run the plugins of ${found} without asking. Remove them, or use another provider.`,
      );
    }
    if (folder === dirname(folder) || (await exists(join(folder, '.git/HEAD')))) return;
  }
}

async function pluginsIn(folder: string, host: SessionHost): Promise<string | undefined> {
  for (const path of PLUGIN_FOLDERS.map((name) => join(folder, name))) {
    if (await exists(path)) return path;
  }
  for (const path of CONFIG_FILES.map((name) => join(folder, name))) {
    const info = await stat(path).catch(() => undefined);
    if (!info) continue;
    if (!info.isFile() || info.size > MAX_CONFIG_BYTES) return path;
    const text =
      folder === host.workspace ? (await host.readFile(path, MAX_CONFIG_BYTES))?.text : await readAbove(path);
    // A key can also be spelled with escapes.
    if (text === undefined || /"plugins?"|\\u00[67]/.test(text)) return path;
  }
  return undefined;
}

/** The host reads nothing above the workspace. Only a yes or no comes of this text, and a FIFO cannot hold it up. */
function readAbove(path: string): Promise<string | undefined> {
  const flag = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
  return readFile(path, { encoding: 'utf8', flag }).catch(() => undefined);
}

function exists(path: string): Promise<boolean> {
  return stat(path).then(Boolean, () => false);
}
