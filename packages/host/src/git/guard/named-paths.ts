import { basename, resolve } from 'node:path';
import { nameWithin } from '../../paths.ts';
import { settingsIn } from './config-entries.ts';
import { inFolder, readEntry } from './raw-files.ts';

/** Raw paths that the user's config makes git read, and whose changes no patch would show. */
export interface NamedPaths {
  hooks: string[];
  configs: string[];
}

/** Those that lie in the git directory, and the folder `_` that Husky generates and has git ignore. */
export async function namedPaths(root: string, gitDirectory: string): Promise<NamedPaths> {
  const named: NamedPaths = { hooks: [], configs: [] };
  const isInside = (path: string): boolean => nameWithin(gitDirectory, path) !== undefined;
  await inFolder(gitDirectory, async (held) => {
    const text = (await readEntry(held, 'config'))?.text ?? '';
    if (!/hookspath|include/i.test(text)) return;
    for (const [key, value] of (await settingsIn(text)) ?? []) {
      if (value.startsWith('~')) continue;
      const [hooks, config] = [resolve(root, value), resolve(gitDirectory, value)];
      if (key === 'core.hookspath' && (isInside(hooks) || basename(hooks) === '_')) named.hooks.push(hooks);
      if (/^include(if\..+)?\.path$/.test(key) && isInside(config)) named.configs.push(config);
    }
  });
  return named;
}
