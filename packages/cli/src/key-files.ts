import { chown, link, open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { systemCodeOf } from './exit.ts';

/** The file appears whole or not at all, and replaces none. */
export async function saveNewKey(file: string, key: string, oldFile: string): Promise<void> {
  const draft = `${file}.draft`;
  await rm(draft, { force: true });
  await writeFile(draft, `${key}\n`, { flag: 'wx', mode: 0o600, flush: true });
  // Or after `sudo` the server could not read its key.
  const { uid, gid } = await stat(oldFile);
  if (process.getuid?.() === 0) await chown(draft, uid, gid);
  await link(draft, file).finally(() => rm(draft, { force: true }));
}

/** Once this resolves, the file survives a power loss. */
export async function flushFile(file: string): Promise<void> {
  for (const path of [file, dirname(file)]) {
    const handle = await open(path);
    await handle.sync().finally(() => handle.close());
  }
}

/** Puts the new key's file in place of the old one's, and gives the name under which the old key stays. */
export async function replaceKey(file: string, newFile: string): Promise<string> {
  // By when the rotation began, so that a second try chooses the same name.
  const began = (await stat(newFile)).mtime.toISOString().replaceAll(':', '');
  const kept = `${file}.until-${began}`;
  await link(file, kept).catch(async (error) => {
    if (systemCodeOf(error) !== 'EEXIST' || !(await readFile(kept)).equals(await readFile(file))) throw error;
  });
  await flushFile(kept);
  await rename(newFile, file);
  await flushFile(file);
  return kept;
}
