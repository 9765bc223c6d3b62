import { createHash, randomUUID } from 'node:crypto';
import { chmod, lstat, mkdir, readdir, realpath, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ProtocolError, type SkillFile } from '@harness-runtime/protocol';
import { followLinks, nameWithin } from './paths.ts';

/** One harmless name per id, distinct even where the file system ignores case. */
export function directoryName(id: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,63}$/.test(id)) return id;
  return `_${createHash('sha256').update(id, 'utf16le').digest('hex').slice(0, 32)}`;
}

/** Gives the real path. A link is refused, or an agent could move its own boundary by leaving one. */
export async function ensurePrivateDirectory(path: string): Promise<string> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  if (!(await lstat(path)).isDirectory()) {
    throw new ProtocolError('PROVIDER_UNAVAILABLE', `${path} has been replaced by a link. Remove the link.`);
  }
  return realpath(path);
}

/** Renames into place, so a link left at that name is replaced and never written through. */
export async function writePrivateFile(
  home: string,
  relativePath: string,
  content: string | Uint8Array,
  mode = 0o600,
): Promise<string> {
  const path = await placeInside(home, relativePath);
  const draft = join(dirname(path), `.${randomUUID()}`);
  try {
    await writeFile(draft, content, { mode, flag: 'wx' });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  return path;
}

/** Replaces whatever has this name under `home` by a link. */
export async function writePrivateLink(home: string, relativePath: string, target: string): Promise<void> {
  const path = await placeInside(home, relativePath);
  await removeDirectory(path);
  await symlink(target, path);
}

export async function writePrivateFolder(
  home: string,
  relativePath: string,
  files: readonly SkillFile[],
): Promise<string> {
  const folder = await placeInside(home, relativePath);
  await removeDirectory(folder);
  await mkdir(folder, { mode: 0o700 });
  for (const file of files) {
    const content = 'data' in file ? Buffer.from(file.data, 'base64') : file.content;
    await writePrivateFile(folder, file.path, content, file.executable ? 0o700 : 0o600);
  }
  return folder;
}

/** Makes the folders on the way, and gives the path with their links followed. */
async function placeInside(home: string, relativePath: string): Promise<string> {
  const wanted = resolve(home, relativePath);
  const folder = await followLinks(dirname(wanted), home);
  if (nameWithin(home, folder) === undefined) {
    throw new ProtocolError(
      'VALIDATION_ERROR',
      `${JSON.stringify(relativePath)} does not name a file inside the session's home, ${home}.`,
    );
  }
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return join(folder, basename(wanted));
}

/** Also removes the read-only folders that tools such as Go's module cache leave. Links are not followed. */
export async function removeDirectory(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch {
    await makeWritable(path);
    await rm(path, { recursive: true, force: true });
  }
}

async function makeWritable(directory: string): Promise<void> {
  const entries = await chmod(directory, 0o700)
    .then(() => readdir(directory, { withFileTypes: true }))
    .catch(() => []);
  for (const entry of entries) {
    if (entry.isDirectory()) await makeWritable(join(directory, entry.name));
  }
}
