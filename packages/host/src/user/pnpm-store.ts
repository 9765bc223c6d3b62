import { join } from 'node:path';
import { ensurePrivateDirectory } from '../directories.ts';
import type { Environment } from '../environment.ts';
import { exists } from '../missing.ts';
import type { View } from '../sandbox/view.ts';

export interface PnpmStore {
  env: Environment;
  files: Record<string, string>;
  /** Puts an empty store of the agent's own at the path of the user's, which an agent must not be able to poison. */
  replace(view: View, agentsHome: string): Promise<void>;
}

/**
 * pnpm records its store's path in `node_modules`, and refuses to add a package from another. So the agent's store
 * has the same path as the user's, and each can go on where the other left off.
 */
export async function findPnpmStore(home: string, env: Environment): Promise<PnpmStore | undefined> {
  const store = join(env.PNPM_HOME || join(env.XDG_DATA_HOME || join(home, '.local/share'), 'pnpm'), 'store');
  if (!(await exists(store))) return undefined;
  return {
    // Version 11 reads the variable, and earlier ones the file.
    env: { pnpm_config_store_dir: store },
    files: { '.config/pnpm/rc': `store-dir=${store}\n` },
    async replace(view, agentsHome) {
      view.link(store, await ensurePrivateDirectory(join(agentsHome, '.pnpm-store')));
    },
  };
}
