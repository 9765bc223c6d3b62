import { on } from 'node:events';
import { lstatSync } from 'node:fs';
import type { MessagePort } from 'node:worker_threads';
import { ifPossible } from './process-use.ts';

/** An empty file takes no block, but a file system has only so many entries. */
export const MIN_ENTRY_BYTES = 4096;
/** What `find` is to print of an entry. A path may follow, by whose birth the entry is then dated. */
export const ENTRY_FORMAT = '%b %n %y %D:%i %C@ ';

export interface CountJob {
  kind: 'count';
  /** Brings lines of `ENTRY_FORMAT` with a NUL between them, some at a time, until it closes. */
  entries: MessagePort;
  /** Times, in milliseconds. For each, the answer says how much is older. */
  times: number[];
}

export interface Measure {
  bytes: number;
  olderBytes: number[];
}

/** Counts the blocks that files really take, and a file with many names once. There may be millions, so it runs on a thread. */
export async function countEntries({ entries, times }: CountJob): Promise<Measure> {
  const found = { bytes: 0, olderBytes: times.map(() => 0) };
  const linked = new Set<string>();
  function count(line: string): void {
    const [blocks, links, type, identity = '', changed, ...words] = line.split(' ');
    if (links !== '1' && type !== 'd') {
      if (linked.has(identity)) return;
      linked.add(identity);
    }
    const bytes = Math.max(Number(blocks) * 512, MIN_ENTRY_BYTES);
    const path = words.join(' ');
    const born = path && ifPossible(() => lstatSync(Buffer.from(path, 'latin1')).birthtimeMs);
    const time = born || Number(changed) * 1000;
    found.bytes += bytes;
    found.olderBytes = found.olderBytes.map((older, at) => (time < (times[at] ?? 0) ? older + bytes : older));
  }

  for await (const [lines] of on(entries, 'message', { close: ['close'] }))
    for (const line of (lines as string).split('\0')) count(line);
  return found;
}
