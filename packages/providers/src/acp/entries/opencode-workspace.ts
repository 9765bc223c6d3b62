import { readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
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
export async function refusePlugins(workspace: string): Promise<void> {
  for (let folder = workspace; ; folder = dirname(folder)) {
    const found = await pluginsIn(folder);
    if (found) {
      throw new ProtocolError(
        'PROVIDER_ERROR',
        `OpenCode was not started, because it would run the plugins of ${found} without asking. Remove them, or use another provider.`,
      );
    }
    if (folder === dirname(folder) || (await exists(join(folder, '.git/HEAD')))) return;
  }
}

async function pluginsIn(folder: string): Promise<string | undefined> {
  for (const path of PLUGIN_FOLDERS.map((name) => join(folder, name))) {
    if (await exists(path)) return path;
  }
  for (const path of CONFIG_FILES.map((name) => join(folder, name))) {
    const info = await stat(path).catch(() => undefined);
    if (!info) continue;
    if (!info.isFile() || info.size > MAX_CONFIG_BYTES) return path;
    // A key can also be spelled with escapes.
    if (/"plugins?"|\\u00[67]/.test(await readFile(path, 'utf8'))) return path;
  }
  return undefined;
}

function exists(path: string): Promise<boolean> {
  return stat(path).then(Boolean, () => false);
}
