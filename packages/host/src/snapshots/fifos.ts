import { constants, open, readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inRealDirectory } from '../real-directory.ts';

const { O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;
/** Most snapshots are done by then, and never pay for a search. */
const FIRST_SEARCH_MS = 300;
const RELEASE_EVERY_MS = 10;
const MAX_FIFOS = 256;
const OPENED_BY_GIT = /\/(\.gitignore|\.gitattributes|\.git\/.+)$/s;

/**
 * Git opens each `.gitignore`, `.gitattributes` and nested `.git/HEAD` without asking what it is, and on a FIFO waits
 * for a writer. Until `done`, this is a writer that writes nothing, so git reads such a file as empty. It never rejects.
 */
export async function releaseFifos(workspace: string, done: AbortSignal): Promise<void> {
  const fifos = new Set<string>();
  let releasing: Promise<void> | undefined;
  try {
    for (let pause = FIRST_SEARCH_MS; ; pause *= 4) {
      await sleep(pause, undefined, { signal: done });
      for await (const fifo of findFifos(await realpath(workspace), done)) {
        if (fifos.size < MAX_FIFOS) fifos.add(fifo);
        releasing ??= keepReleasing(fifos, done);
      }
    }
  } catch {
    await releasing;
  }
}

/** Those nearest the top come first, so that a large ignored folder delays none of them. */
async function* findFifos(workspace: string, done: AbortSignal): AsyncGenerator<string> {
  const folders = [workspace];
  for (const folder of folders) {
    done.throwIfAborted();
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFIFO() && OPENED_BY_GIT.test(join(folder, entry.name))) yield join(folder, entry.name);
    }
  }
}

async function keepReleasing(fifos: ReadonlySet<string>, done: AbortSignal): Promise<void> {
  while (!done.aborted) {
    for (const fifo of fifos) {
      // This fails while nobody is reading.
      await inRealDirectory(dirname(fifo), async (held) => {
        await (await open(join(held, basename(fifo)), O_WRONLY | O_NONBLOCK | O_NOFOLLOW)).close();
      }).catch(() => {});
    }
    await sleep(RELEASE_EVERY_MS);
  }
}
