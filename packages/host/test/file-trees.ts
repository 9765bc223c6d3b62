import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openSnapshots, recordRepositories, restoreRepositories } from '../src/internal.ts';
import { temporaryDirectory } from './support.ts';

export function git(cwd: string, args: string[], input?: Buffer) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, env, input, stdio: 'pipe' })
    .toString()
    .trim();
}

export function write(root: string, files: Record<string, string | Uint8Array>, mode = 0o644) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode });
  }
}

export function commit(root: string, files: Record<string, string>) {
  write(root, files);
  git(root, ['init', '--quiet', '--template=', '--initial-branch=main']);
  git(root, ['add', '--force', '--', ...Object.keys(files)]);
  git(root, ['commit', '--quiet', '--message=Change']);
  return git(root, ['rev-parse', 'HEAD']);
}

/** Every file and link outside `.git` folders, with names and contents as one character for each byte. */
export function readTree(root: string, prefix = '', tree = new Map<string, string>()) {
  const locate = (path: string) => Buffer.from(`${root}/${path}`, 'latin1');
  for (const name of readdirSync(locate(prefix), 'latin1')) {
    if (name === '.git') continue;
    const path = prefix + name;
    const stats = lstatSync(locate(path));
    if (stats.isDirectory()) readTree(root, `${path}/`, tree);
    else if (stats.isSymbolicLink()) tree.set(path, `link ${readlinkSync(locate(path), 'latin1')}`);
    else tree.set(path, `${stats.mode & 0o100 ? 'program' : 'file'} ${readFileSync(locate(path), 'latin1')}`);
  }
  return tree;
}

export function newWorkspace() {
  const [workspace, directory] = [temporaryDirectory(), join(temporaryDirectory(), 'snapshots')];
  const snapshots = openSnapshots({ directory, workspace });
  const paths = async (id: string) => (await snapshots.list(id)).map(({ path }) => path);
  return { workspace, directory, snapshots, paths };
}

/** Sets up every way in which a repository can make git run a program. Gives what has run so far. */
export function plantPrograms(repository: string) {
  const [scripts, marks] = [temporaryDirectory(), temporaryDirectory()];
  const script = (name: string) => `#!/bin/sh\ntouch ${marks}/${name}\n`;
  for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction']) {
    write(repository, { [`.git/hooks/${hook}`]: script(hook) }, 0o755);
  }
  const included = join(scripts, 'config');
  for (const key of [
    'core.fsmonitor',
    'filter.planted.clean',
    'filter.planted.smudge',
    'diff.planted.textconv',
    'diff.external',
    'uploadpack.packObjectsHook',
  ]) {
    write(scripts, { [key]: script(key) }, 0o755);
    git(repository, ['config', '--file', included, key, join(scripts, key)]);
  }
  git(repository, ['config', 'include.path', included]);
  return { config: included, ran: () => readdirSync(marks) };
}

export const PLANTED_ATTRIBUTES = '* filter=planted diff=planted\n';

/** Gives `to` the repository of `from`, as a fork does. */
export async function copyRepository(from, to) {
  const history = { records: temporaryDirectory(), objects: temporaryDirectory() };
  const source = { workspace: from };
  const id = await recordRepositories(history, source);
  if (id) await restoreRepositories(history, id, { source, to });
}
