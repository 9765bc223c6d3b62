import { link, realpath } from 'node:fs/promises';
import { copyEntry, onDisk, readable, type Selection, walk } from '@harness-runtime/host/internal';
import { UsageError } from '../exit.ts';

const WRITTEN_BY_AGENTS = /^conversations\/[^/]+\/(workspace|home|tmp|git-objects)(\/|$)/;

/**
 * Copies these entries of the data directory while agents are at work in it. Links are copied and never followed. Gives
 * the agents' paths that could not be copied, since one conversation must not cost all the others their backup.
 */
export async function copyDataFiles(
  dataDir: string,
  names: readonly string[],
  destination: string,
): Promise<string[]> {
  const omitted: string[] = [];
  const selection: Selection = {
    includes: (path) => path.includes('/') || names.includes(path),
    onOmitted(path) {
      if (!WRITTEN_BY_AGENTS.test(path))
        throw new UsageError(`Cannot read ${dataDir}/${readable(path)}. Back up as the server's user.`);
      omitted.push(readable(path));
    },
  };
  // Git's objects have a second name, under which they are kept for forks.
  const copies = new Map<string, Buffer>();
  for await (const entry of walk(await realpath(dataDir), selection)) {
    const { dev, ino, ctimeNs, nlink } = entry.stats;
    const [to, identity] = [onDisk(destination, entry.path), `${dev} ${ino} ${ctimeNs}`];
    const first = copies.get(identity);
    const isLinked =
      first &&
      (await link(first, to).then(
        () => true,
        () => false,
      ));
    if (isLinked || !(await copyEntry(entry, to, selection))) continue;
    if (entry.stats.isFile() && nlink > 1) copies.set(identity, to);
  }
  return omitted;
}
