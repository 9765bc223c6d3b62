import { delimiter } from 'node:path';
import { writePrivateFile } from './directories.ts';
import type { Environment } from './environment.ts';
import {
  authorSettings,
  type GitAuthor,
  type GitSetting,
  UNSIGNED,
  writeGitSettings,
} from './git/settings.ts';
import type { User } from './user/user.ts';

/**
 * With no sandbox, plan mode lets git read. It must then not refresh the index for a status, start a pager that takes
 * commands, or obey the config of a bare repository that lies among the project's files.
 */
const READING_GIT = {
  env: { GIT_OPTIONAL_LOCKS: '0', GIT_PAGER: 'cat' },
  settings: [['safe.bareRepository', 'explicit']] satisfies GitSetting[],
};

interface HomeOptions {
  /** The top of the repository, or else the workspace. */
  top: string;
  /** Whether the workspace is a directory in place, whose repository somebody else has set up. */
  isInPlace: boolean;
  isReadOnly: boolean | undefined;
  author: GitAuthor | undefined;
  user: User | undefined;
  /** What a login shell must keep on PATH, where there is no sandbox. */
  loginPath: string | undefined;
}

/** Writes what git and the toolchains look for in a session's home, and gives the variables that they need. */
export async function prepareHome(home: string, options: HomeOptions): Promise<Environment> {
  const { top, isInPlace, author, user, loginPath } = options;
  // A server's directory often belongs to another user, as a volume of a container does.
  const settings: GitSetting[] = user?.settings ?? [['safe.directory', top]];
  const reading = options.isReadOnly ? READING_GIT : undefined;
  await writeGitSettings(home, [...authorSettings(author), ...settings, ...(reading?.settings ?? [])]);
  const files = { ...user?.files, ...(loginPath && profiles(loginPath)) };
  for (const [name, text] of Object.entries(files)) await writePrivateFile(home, name, text);
  return { ...(user ? user.env : isInPlace && UNSIGNED), ...reading?.env };
}

/** Harnesses run commands in login shells, where the system's profile resets PATH and the user's own restores it. */
function profiles(path: string): Record<string, string> {
  const line = `export PATH='${path.replaceAll("'", String.raw`'\''`)}'${delimiter}"$PATH"\n`;
  return { '.profile': line, '.zprofile': line };
}
