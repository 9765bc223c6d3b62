import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { EventData } from '@harness-runtime/protocol';
import { writePrivateLink } from '../directories.ts';
import type { Environment } from '../environment.ts';
import type { View } from '../sandbox/view.ts';
import { readUserGit, type UserGit } from './git.ts';
import { findPnpmStore } from './pnpm-store.ts';
import { readToolSettings } from './tool-settings.ts';
import { showToolchains, toolVariables } from './toolchains.ts';

/** What git and the package managers sign in with. The notice names these, since a command may fail without them. */
const CREDENTIALS = [
  ...['.ssh', '.git-credentials', '.netrc', '.config/gh', '.npmrc', '.yarnrc.yml', '.pypirc'],
  ...['.cargo/credentials.toml', '.cargo/credentials', '.m2/settings.xml', '.gradle/gradle.properties'],
  ...['.gem/credentials', '.docker/config.json'],
];

/** What an agent gets of the user for whom it works. */
export interface User extends UserGit {
  /**
   * Adds the toolchains to a sandbox, and gives what stays hidden there, in words for a notice. A credential that
   * `readable` shows is linked from the agent's home, where its tools look for it.
   */
  show(view: View, agentsHome: string): Promise<string[]>;
}

/** `env` is the user's whole environment, and `directory` the real path where the user works. */
export async function readUser(directory: string, env: Environment): Promise<User> {
  const given = env.HOME || homedir();
  const home = await realpath(given).catch(() => given);
  const [git, tools, files, pnpm] = await Promise.all([
    readUserGit(directory, home, env),
    toolVariables(given, env),
    readToolSettings(home, env),
    findPnpmStore(given, env),
  ]);
  return {
    ...git,
    files: { ...git.files, ...files, ...pnpm?.files },
    env: { ...git.env, ...tools.env, ...pnpm?.env },
    lacks: [...git.lacks, ...tools.withheld.map((name) => `$${name} (it holds a credential)`)],
    async show(view, agentsHome) {
      const toolEnv = { ...tools.env, PATH: env.PATH };
      const folders = await showToolchains(view, { home, workspace: directory, env: toolEnv });
      await pnpm?.replace(view, agentsHome);
      const hidden = folders.map((folder) => `what is not a program in ${folder}`);
      for (const name of CREDENTIALS) {
        const real = await realpath(join(home, name)).catch(() => undefined);
        if (!real) continue;
        if (view.shows(real)) await writePrivateLink(agentsHome, name, real);
        else hidden.push(`~/${name}`);
      }
      return hidden;
    },
  };
}

export function hiddenNotices(hidden: readonly string[]): EventData<'notice'>[] {
  if (hidden.length === 0) return [];
  const message = `Hidden from the agent: ${hidden.join(', ')}. To let it read a path, list that in sandbox.readable.`;
  return [{ code: 'SANDBOX_HIDDEN', message }];
}
