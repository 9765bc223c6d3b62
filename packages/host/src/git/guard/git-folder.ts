import { randomBytes } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { lstat, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../missing.ts';
import { bytesOf, type Entry, inFolder, readEntry, unlock } from './raw-files.ts';

/** What a session found when it began, and what it has set aside since. */
export interface Records {
  /** While true, whatever is found is the user's own. */
  isLearning: boolean;
  original: Map<string, Entry>;
  /** Raw paths, some with the settings that were taken out. */
  setAside: Set<string>;
}

/** A folder that git reads, held open, with what it had when the session began. */
export interface GitFolder {
  path: string;
  held: string;
  read(name: string): Promise<Entry | undefined>;
  /** The entry as the session found it, also if the folder has been moved or made anew since. */
  originalOf(name: string, now: Entry): Entry | undefined;
  isOriginal(name: string, now: Entry): boolean;
  /** Renames the entry to something that git does not look for, in this folder or else in `into`. */
  setAside(name: string, into?: GitFolder): Promise<void>;
  /** Gives the file this text, and keeps the old one beside it. False, with nothing done, if it has changed meanwhile. */
  rewrite(name: string, old: Entry, text: string, what: string): Promise<boolean>;
}

export function inGitFolder(
  records: Records,
  path: string,
  work: (folder: GitFolder) => Promise<void>,
): Promise<void> {
  return inFolder(path, async (held) => {
    const { dev, ino } = await stat(held);
    const inside = (name: string): Buffer => bytesOf(join(held, name));

    function originalOf(name: string, now: Entry): Entry | undefined {
      const keys = [join(path, name), `${dev}:${ino}/${name}`];
      if (records.isLearning) for (const key of keys) records.original.set(key, now);
      return keys.map((key) => records.original.get(key)).find(Boolean);
    }

    await work({
      path,
      held,
      read: (name) => readEntry(held, name),
      originalOf,
      isOriginal: (name, now) => originalOf(name, now)?.version === now.version,
      async setAside(name, into) {
        const target = into?.held ?? held;
        await Promise.all([held, target].map(unlock));
        await rename(inside(name), bytesOf(join(target, asideName(name)))).catch(unlessMissing);
        records.setAside.add(join(path, name));
      },
      async rewrite(name, old, text, what) {
        await unlock(held);
        const options = { flag: 'wx', mode: (await lstat(inside(name))).mode & 0o666 };
        const [draft, copy] = [inside(asideName(name)), inside(asideName(name))];
        if ((await readEntry(held, name))?.version !== old.version) return false;
        // In one step, so that a change which git makes just now is not lost.
        writeFileSync(draft, bytesOf(text), options);
        renameSync(draft, inside(name));
        records.setAside.add(`${what} in ${join(path, name)}`);
        await writeFile(copy, bytesOf(old.text ?? ''), options);
        return true;
      },
    });
  });
}

function asideName(name: string): string {
  return `${name.slice(0, 200)}.set-aside-${randomBytes(4).toString('hex')}`;
}

export function isSetAside(path: string): boolean {
  return /\.set-aside-[0-9a-f]{8}$/.test(path);
}
