import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GitError, runGit } from '../run.ts';
import type { GitSetting } from '../settings.ts';
import { bytesOf, textOf } from './folder.ts';

/** Far above a config with thousands of branches. A larger one that has changed is put back whole. */
export const MAX_CONFIG_LENGTH = 1024 * 1024;
/** Each costs a run of git. Past this, the whole of the original comes back. */
const MAX_RESTORED_KEYS = 20;

/** Git gains settings that name a program with most releases, so these are the ones that are known to name none. */
const ANY_VALUE = [
  /^core\.(repositoryformatversion|bare|logallrefupdates|filemode|symlinks|ignorecase|precomposeunicode)$/,
  /^core\.(autocrlf|eol|safecrlf|quotepath|whitespace|abbrev|longpaths|untrackedcache|comment\w+|sparsecheckout\w*)$/,
  /^core\.(\w*compression|preloadindex|splitindex|commitgraph|multipackindex|trustctime|checkstat|bigfilethreshold|fscache)$/,
  /^extensions\.(objectformat|refstorage|worktreeconfig|relativeworktrees)$/,
  /^(user|author|committer)\.(name|email|signingkey|useconfigonly)$/,
  /^(advice|apply|checkout|color|column|feature|grep|gui|i18n|index|log|pack|pretty|rerere|stash|status|versionsort)\./,
  /^(gitflow\.(branch|prefix)\..+|github\.user|worktree\.guessremote|blame\.(date|coloring|mark\w+|show\w+))$/,
  /^branch\.(.+\.)?(merge|rebase|description|autosetup\w+|sort|[\w-]+-merge-base|github-pr-[\w-]+)$/,
  /^remote\..+\.(fetch|push|mirror|tagopt|prune\w*|promisor|partialclonefilter|gh-resolved|skip\w+|followremotehead)$/,
  /^submodule\.(.+\.)?(active|branch|ignore|shallow|recurse|fetchjobs|fetchrecursesubmodules)$/,
  /^pull\.(rebase|ff|autostash)$/,
  /^push\.(default|autosetupremote|followtags|recursesubmodules|useforceifincludes|gpgsign)$/,
  /^fetch\.(prune\w*|all|parallel|output|recursesubmodules|writecommitgraph)$/,
  /^rebase\.(autosquash|autostash|updaterefs|stat|forkpoint|abbreviatecommands|missingcommitscheck|rebasemerges)$/,
  /^merge\.(ff|conflictstyle|renames|renamelimit|directoryrenames|autostash|log|stat|verbosity|renormalize)$/,
  /^diff\.(algorithm|renames|renamelimit|colormoved\w*|\w*context|\w+prefix|submodule|ignoresubmodules|relative|indentheuristic|wserrorhighlight)$/,
  /^(commit\.(gpgsign|verbose|cleanup|status)|tag\.(gpgsign|sort|forcesignannotated)|init\.defaultbranch)$/,
  /^(gc\.auto\w*|maintenance\.(auto|strategy)|http\.(postbuffer|version|lowspeed\w+)|protocol\.version)$/,
  /^lfs\.(repositoryformatversion|(.+\.)?(access|locksverify)|fetch(in|ex)clude|concurrenttransfers)$/,
];

/** An everyday command with plain options. `--output`, which git also takes shortened, writes to any file. */
const PLAIN_ALIAS =
  /^(add|blame|branch|checkout|cherry-pick|commit|diff|log|restore|shortlog|show|stash|status|switch|tag)( (?!--ou)[\w~^=-]+)*$/;

/** A push to a path runs the hooks there, and `name::address` runs a helper. */
const NETWORK_URL = /^((https?|ssh|git):\/\/[\w[]|(\w[\w.-]*@)?\w[\w.-]*:(?!:|\/\/))/;

const REMOTE_URL = /^remote\..+\.(url|pushurl)$/;
const NAMES_A_REMOTE = /^(branch\..+\.(remote|pushremote)|remote\.pushdefault)$/;

const SOME_VALUES: [key: RegExp, value: RegExp][] = [
  [REMOTE_URL, NETWORK_URL],
  [NAMES_A_REMOTE, new RegExp(`${NETWORK_URL.source}|^\\.$`)],
  [/^submodule\..+\.url$/, new RegExp(`${NETWORK_URL.source}|^(file://)?/`)],
  [/^submodule\..+\.update$/, /^(checkout|rebase|merge|none)$/],
  [/^alias\.[\w-]+$/, PLAIN_ALIAS],
  [/^core\.fsmonitor$/, /^(true|false)$/],
];

export function isHarmless([key, value]: GitSetting): boolean {
  return (
    ANY_VALUE.some((pattern) => pattern.test(key)) ||
    SOME_VALUES.some(([keys, values]) => keys.test(key) && values.test(value))
  );
}

/** The values of each key, with one character for each byte. */
export type Settings = Map<string, string[]>;

/** Which paths a config may name. */
export interface SafePlaces {
  isRemote(url: string): boolean;
  isWorkTree(path: string): Promise<boolean>;
}

/** Git's own reading of a text, with no include followed. `undefined` if git refuses it. */
export async function settingsIn(text: string): Promise<Settings | undefined> {
  try {
    const { stdout } = await runGit(['config', '--file', '-', '--no-includes', '--null', '--list'], {
      input: bytesOf(text),
    });
    const settings: Settings = new Map();
    for (const [, key = '', value = 'true'] of stdout
      .toString('latin1')
      .matchAll(/([^\n\0]*)(?:\n([^\0]*))?\0/g))
      if (!settings.get(key)?.push(value)) settings.set(key, [value]);
    return settings;
  } catch (error) {
    if (error instanceof GitError && error.reason.includes('bad config')) return undefined;
    throw error;
  }
}

/**
 * The config with every key put back as `original` has it, unless its new values are harmless. Git does the editing,
 * so comments and layout stay. Gives `undefined` when there is nothing to put back.
 */
export async function withoutNewPrograms(
  text: string,
  original: string,
  places: SafePlaces,
  isWorking: boolean,
): Promise<{ text: string; keys: string[] } | undefined> {
  const known = (await settingsIn(original)) ?? new Map<string, string[]>();
  const urls = new Set([...known].flatMap(([key, values]) => (REMOTE_URL.test(key) ? values : [])));
  const isSafeUrl = (url: string): boolean => NETWORK_URL.test(url) || urls.has(url) || places.isRemote(url);

  async function accepts(key: string, value: string, settings: Settings): Promise<boolean> {
    if (isHarmless([key, value])) return true;
    if (key === 'core.worktree') return places.isWorkTree(value);
    // Git takes a name that no remote has for a path.
    if (NAMES_A_REMOTE.test(key)) return settings.get(`remote.${value}.url`)?.every(isSafeUrl) ?? false;
    return REMOTE_URL.test(key) && isSafeUrl(value);
  }

  async function refusedIn(candidate: string): Promise<string[] | undefined> {
    const settings = await settingsIn(candidate);
    if (!settings) return undefined;
    const refused = new Set<string>();
    for (const [key, values] of settings) {
      if (values.join('\0') === known.get(key)?.join('\0')) continue;
      for (const value of values)
        if (!refused.has(key) && !(await accepts(key, value, settings))) refused.add(key);
    }
    // The name of a remote that has lost its URL is a path too. But `git remote rename` passes through that state.
    if (isWorking) return [...refused];
    for (const name of [...settings].flatMap(([key, values]) => (NAMES_A_REMOTE.test(key) ? values : []))) {
      const key = `remote.${name}.url`;
      if (known.has(key) && !settings.has(key)) refused.add(key);
    }
    return [...refused];
  }

  const keys = await refusedIn(text);
  if (keys?.length === 0) return undefined;
  if (!keys || keys.length > MAX_RESTORED_KEYS) return { text: original, keys: keys ?? [] };
  // A key that is not UTF-8 cannot be an argument, so the result is judged again.
  const edited = await restored(text, keys, known).catch(() => text);
  return { text: (await refusedIn(edited))?.length === 0 ? edited : original, keys };
}

async function restored(text: string, keys: readonly string[], known: Settings): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'harness-config-'));
  const file = join(folder, 'config');
  const edit = (action: string, ...words: string[]): Promise<unknown> =>
    runGit(['config', '--file', file, action, '--', ...words.map(textOf)], {});
  try {
    await writeFile(file, bytesOf(text));
    for (const key of keys) {
      const [first, ...rest] = known.get(key) ?? [];
      await (first === undefined ? edit('--unset-all', key) : edit('--replace-all', key, first));
      for (const value of rest) await edit('--add', key, value);
    }
    return await readFile(file, 'latin1');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
