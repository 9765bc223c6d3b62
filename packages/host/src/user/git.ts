import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { ProtocolError } from '@harness-runtime/protocol';
import { type Environment, findProgram } from '../environment.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { type GitSetting, UNSIGNED } from '../git/settings.ts';

/** Taken from every scope, since the repository's config may include a file that the sandbox hides. */
const IDENTITY = /^(user|author|committer)\.(name|email)$/;
const IDENTITY_VARIABLE = /^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)$/;

/** Settings that change what git does. Those of `credential`, `http`, `url`, `alias` and the like may hold secrets. */
const BEHAVIOUR = [
  /^core\.(autocrlf|eol|safecrlf|filemode|ignorecase|precomposeunicode|quotepath|symlinks|whitespace|comment\w+)$/,
  /^(am|apply|branch|checkout|fetch|i18n|index|log|pull|push|rebase|rerere|status|submodule)\.(?!gpgsign|pushoption)\w+$/,
  /^(init\.default\w+|commit\.cleanup|format\.signoff|safe\.\w+|protocol\.(\w+\.)?allow|filter\.lfs\.\w+)$/,
  /^(merge\.(ff|log|conflictstyle|renames|autostash)|diff\.(algorithm|renames|submodule))$/,
];

/** Settings that name a file, each with the name that git looks for in its own folder when the setting is absent. */
const FILES = { 'core.excludesfile': 'ignore', 'core.attributesfile': 'attributes' };

const TIME_LIMIT_MS = 30_000;

export interface UserGit {
  repository?: Repository | undefined;
  settings: GitSetting[];
  /** For the agent's home, by name. */
  files: Record<string, string>;
  env: Environment;
  /** What the agent's git lacks, in words for a notice. */
  lacks: string[];
}

/** Asks the user's own git how it works in this directory, so that `includeIf` and the environment count. */
export async function readUserGit(directory: string, home: string, env: Environment): Promise<UserGit> {
  const program = await findProgram('git', env.PATH);
  if (!program) return { settings: [], files: {}, env: {}, lacks: [] };
  const gitIn = async (cwd: string, args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { cwd, env, timeout: TIME_LIMIT_MS })).stdout;
  const gitDirectory = await gitIn(directory, ['rev-parse', '--git-dir']).catch(() => undefined);
  // Git reads no config at all beside a `.git` file that leads nowhere, as in a work tree that was copied.
  const git = (...args: string[]): Promise<string> => gitIn(gitDirectory ? directory : '/', args);
  const [listing, signs] = await Promise.all([
    git('config', '--list', '--null', '--show-scope').catch(refuseConfig),
    git('config', '--type=bool', '--get-regexp', '^(commit|tag)\\.gpgsign$').then(
      (lines) =>
        Object.values(Object.fromEntries(lines.split('\n').map((line) => line.split(' ')))).includes('true'),
      () => false,
    ),
  ]);
  const repository = gitDirectory ? await findRepository(directory, home) : undefined;

  const settings: GitSetting[] = env.EMAIL ? [['user.email', env.EMAIL]] : [];
  // An agent can write the repository's config, so that has no say in which files are copied.
  const usersOwn = new Map<string, string>();
  for (const [, scope, key = '', value = 'true'] of listing.matchAll(
    /([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g,
  )) {
    const isUsers = scope !== 'local' && scope !== 'worktree';
    if (isUsers) usersOwn.set(key, value);
    if (IDENTITY.test(key)) settings.push([key, value]);
    else if (isUsers && BEHAVIOUR.some((pattern) => pattern.test(key)))
      settings.push([key, inHome(value, home)]);
  }

  const files: Record<string, string> = {};
  for (const [key, name] of Object.entries(FILES)) {
    const path = usersOwn.get(key) ?? join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', name);
    const text = await readFile(inHome(path, home), 'utf8').catch(() => undefined);
    if (text === undefined) continue;
    files[`.git${name}`] = text;
    settings.push([key, `~/.git${name}`]);
  }

  const hooks = inHome(usersOwn.get('core.hookspath') ?? '', home);
  if (hooks && !isAbsolute(hooks)) settings.push(['core.hookspath', hooks]);
  const identity = Object.entries(env).filter(([name]) => IDENTITY_VARIABLE.test(name));
  const lacks = [
    gitDirectory !== undefined &&
      !/^\.(git)?\n$/.test(gitDirectory) &&
      !repository &&
      'the git repository around this directory',
    signs && 'your signing key (its commits are unsigned)',
    isAbsolute(hooks) && `the git hooks in ${hooks}`,
  ].filter((each) => each !== false);
  return {
    repository,
    settings,
    files,
    env: { ...Object.fromEntries(identity), ...(signs && UNSIGNED) },
    lacks,
  };
}

function inHome(path: string, home: string): string {
  return path.startsWith('~/') ? home + path.slice(1) : path;
}

function refuseConfig(cause: Error & { stderr?: string }): never {
  const message = `Your git settings could not be read: ${cause.stderr?.trim() || cause.message}. Check them with \`git config --list\`.`;
  throw new ProtocolError('PROVIDER_UNAVAILABLE', message, { cause });
}
