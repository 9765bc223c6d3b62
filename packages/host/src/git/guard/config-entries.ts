import { GitError, runGit } from '../run.ts';
import type { GitSetting } from '../settings.ts';
import { bytesOf } from './raw-files.ts';

/** Git gains settings that name a program with most releases, so these are the ones that are known to name none. */
const ANY_VALUE = [
  /^core\.(repositoryformatversion|bare|logallrefupdates|filemode|symlinks|ignorecase|precomposeunicode)$/,
  /^core\.(autocrlf|eol|safecrlf|quotepath|whitespace|abbrev|longpaths|untrackedcache|comment\w+|sparsecheckout\w*)$/,
  /^extensions\.(objectformat|refstorage|worktreeconfig|relativeworktrees)$/,
  /^(user|author|committer)\.(name|email)$/,
  /^(advice|color|gui|i18n|index|rerere|status)\./,
  /^branch\.(.+\.)?(merge|rebase|description|autosetup\w+|sort|[\w-]+-merge-base|github-pr-[\w-]+)$/,
  /^remote\..+\.(fetch|push|mirror|tagopt|prune\w*|promisor|partialclonefilter|gh-resolved)$/,
  /^submodule\.(.+\.)?(active|branch|ignore|shallow|recurse)$/,
  /^(pull\.(rebase|ff)|push\.(default|autosetupremote|followtags)|fetch\.prune\w*|init\.defaultbranch)$/,
  /^(rebase\.(autosquash|autostash|updaterefs)|merge\.(ff|conflictstyle|renames)|diff\.(algorithm|renames))$/,
  /^((commit|tag)\.gpgsign|gc\.auto|maintenance\.auto|lfs\.(repositoryformatversion|.+\.(access|locksverify)))$/,
];

/** A push to a path runs the hooks there, and `name::address` runs a helper. */
const NETWORK_URL = /^((https?|ssh|git):\/\/[\w[]|(\w[\w.-]*@)?\w[\w.-]*:(?!:|\/\/))/;

const SOME_VALUES: [key: RegExp, value: RegExp][] = [
  [/^remote\..+\.(url|pushurl)$/, NETWORK_URL],
  [/^(branch\..+\.(remote|pushremote)|remote\.pushdefault)$/, /^(\.|\w[\w.-]*)$/],
  [/^submodule\..+\.url$/, new RegExp(`${NETWORK_URL.source}|^(file://)?/`)],
  [/^submodule\..+\.update$/, /^(checkout|rebase|merge|none)$/],
  [/^core\.fsmonitor$/, /^(true|false)$/],
];

export function isHarmless([key, value]: GitSetting): boolean {
  return (
    ANY_VALUE.some((pattern) => pattern.test(key)) ||
    SOME_VALUES.some(([keys, values]) => keys.test(key) && values.test(value))
  );
}

/** Git's own reading of a raw text, with no include followed. `undefined` if git refuses it, and so acts on none of it. */
export async function settingsIn(text: string): Promise<GitSetting[] | undefined> {
  try {
    const { stdout } = await runGit(['config', '--file', '-', '--no-includes', '--null', '--list'], {
      input: bytesOf(text),
    });
    const listed = stdout.toString('latin1').matchAll(/([^\n\0]*)(?:\n([^\0]*))?\0/g);
    return [...listed].map(([, key = '', value = 'true']) => [key, value]);
  } catch (error) {
    if (error instanceof GitError && error.reason.includes('bad config')) return undefined;
    throw error;
  }
}
