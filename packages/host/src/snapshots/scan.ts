import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { GitError, runGit } from '../git/run.ts';
import { nameWithin } from '../paths.ts';
import { type RawPath, splitRecords } from './raw-paths.ts';
import { inWorkspace, type Site } from './site.ts';

const DEPENDENCY_FOLDERS = [
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  'site-packages',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.tox',
];
const GITIGNORE = '--exclude-per-directory=.gitignore';

interface Differences {
  /** New or touched since the index was written. */
  touched: RawPath[];
  gone: RawPath[];
  /** Nested repositories, which git does not enter while the index holds nothing below them. */
  unentered: RawPath[];
  unreadable: RawPath[];
}

export async function scan(site: Site): Promise<Differences> {
  const options = inWorkspace(site);
  const store = nameWithin(site.workspace, site.directory);
  const excluded = store
    ? [...DEPENDENCY_FOLDERS, `/${store.replace(/[\\*?[]/g, '\\$&')}`]
    : DEPENDENCY_FOLDERS;
  const [known, others] = await Promise.all([
    runGit(['diff-files', '-z', '--name-status'], options),
    runGit(
      ['ls-files', '-z', '--others', GITIGNORE, ...excluded.map((name) => `--exclude=${name}/`)],
      options,
    ),
  ]);

  const warnings = others.stderr
    .toString('latin1')
    .matchAll(/could not open directory '(.*)\/': (?!No such)/g);
  const unreadable = Array.from(warnings, ([, path = '']) => path);
  const found: Differences = { touched: [], gone: [], unentered: [], unreadable };
  const fields = splitRecords(known.stdout).values();
  for (const status of fields) (status === 'D' ? found.gone : found.touched).push(fields.next().value ?? '');
  for (const path of splitRecords(others.stdout)) {
    if (path.endsWith('/')) found.unentered.push(path.slice(0, -1));
    else found.touched.push(path);
  }
  return found;
}

/** Lists what the workspace's repository tracks in spite of .gitignore, reading its index only after a change. */
export function watchTrackedIgnored(site: Site): () => Promise<RawPath[]> {
  const { workspace } = site;
  const index = join(workspace, '.git', 'index');
  let last: { version: string; paths: RawPath[] } | undefined;

  const read = async (): Promise<RawPath[]> => {
    try {
      const args = ['ls-files', '-z', '--cached', '--ignored', GITIGNORE];
      const { stdout } = await runGit(args, inWorkspace(site, index));
      const isLeftOut = (name: string): boolean => ['', '.', '..', ...DEPENDENCY_FOLDERS].includes(name);
      return splitRecords(stdout).filter((path) => !path.split('/').some(isLeftOut));
    } catch (error) {
      // A damaged index, or one that cannot be read without the repository's config, tracks nothing.
      if (error instanceof GitError) return [];
      throw error;
    }
  };

  return async () => {
    const [folder, file] = await Promise.all(
      [join(workspace, '.git'), index].map((path) => lstat(path).catch(() => undefined)),
    );
    if (!folder?.isDirectory() || !file?.isFile()) return [];
    const version = `${file.ino} ${file.size} ${file.ctimeMs}`;
    if (last?.version !== version) last = { version, paths: await read() };
    return last.paths;
  };
}
