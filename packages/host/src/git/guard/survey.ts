import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstat, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { findProgram, SYSTEM_PATH } from '../../environment.ts';
import { bytesOf, inFolder, unlock } from './raw-files.ts';

/** No path that git can open is deeper. */
const MAX_DEPTH = 2048;

/** What git could act on in some directories, by raw paths. */
export interface Survey {
  /** Folders that have a `.git` of any kind. */
  workTrees: string[];
  /** Git directories under any name, such as a submodule's or a bare one. */
  gitDirectories: string[];
  links: string[];
}

export async function survey(areas: readonly string[]): Promise<Survey> {
  const [named, links] = await Promise.all([
    find(areas, ['(', '-iname', '.git', '-o', '-iname', 'HEAD', ')']),
    find(areas, ['-type', 'l']),
  ]);
  const found: Survey = { workTrees: [], gitDirectories: [], links };
  for (const path of named) {
    const folder = dirname(path);
    if (basename(path).toLowerCase() === '.git') found.workTrees.push(folder);
    else if ((await has(folder, 'objects')) || (await has(folder, 'commondir')))
      found.gitDirectories.push(folder);
  }
  return found;
}

/** Git can pass through a folder that nobody may list. This opens those that were made so after `since`. */
export async function unlockFolders(
  areas: readonly string[],
  since: number,
  owns: (path: string) => boolean,
): Promise<void> {
  for (let depth = 0, hasOpened = true; hasOpened && depth < MAX_DEPTH; depth++) {
    hasOpened = false;
    for (const path of (await find(areas, ['-type', 'd', '!', '-perm', '-500'])).filter(owns)) {
      await inFolder(path, async (held) => {
        const { ctimeMs, uid } = await stat(held);
        if (ctimeMs < since || uid !== process.getuid?.()) return;
        await unlock(held);
        hasOpened = true;
      });
    }
  }
}

/** Another process does the walking, so a tree of any size costs the event loop nothing. It follows no link. */
async function find(areas: readonly string[], test: string[]): Promise<string[]> {
  const program = await findProgram('find', `${SYSTEM_PATH}:${process.env.PATH}`);
  if (!program) {
    const message = "A workspace in place needs find, which is not on the server's PATH. Install findutils.";
    throw new ProtocolError('PROVIDER_UNAVAILABLE', message);
  }
  // It exits with 1 for a folder that it may not read, and has then still listed the rest.
  const child = spawn(program, [...areas, ...test, '-print0'], {
    env: {},
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const [chunks, [, signal]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
  if (signal) throw new Error(`find ended with ${signal}`);
  return Buffer.concat(chunks).toString('latin1').split('\0').slice(0, -1);
}

function has(folder: string, name: string): Promise<boolean> {
  return lstat(bytesOf(`${folder}/${name}`)).then(Boolean, () => false);
}
