import { lstatSync } from 'node:fs';
import { runFind } from '../find.ts';
import { ifPossible } from './process-use.ts';

/** An empty file takes no block, but a file system has only so many entries. */
export const MIN_ENTRY_BYTES = 4096;

export interface MeasureJob {
  kind: 'measure';
  /** GNU find. */
  find: string;
  bubblewrap: string | undefined;
  folders: string[];
  /** A folder that is passed over. */
  except?: string | undefined;
  /** Times, in milliseconds. For each, the answer says how much is older. */
  times: number[];
  /** Dates a large file by its birth, so that a change to one that was there does not make all of it new. */
  byBirth: boolean;
  /** Shared with the server's thread, which sets it to end the walk. */
  stop: Int32Array;
}

export interface Measure {
  bytes: number;
  olderBytes: number[];
}

const FORMAT = '%b %n %y %D:%i %C@ ';

/** Counts the blocks that files really take, and a file with many names once. */
export async function measure(job: MeasureJob): Promise<Measure> {
  const { find, bubblewrap, folders, except, byBirth } = job;
  const args = [
    ...folders,
    ...(except ? ['-samefile', except, '-prune', '-o'] : []),
    ...(byBirth ? ['-size', '+1M', '-printf', `${FORMAT}%p\\0`, '-o'] : []),
    ...['-printf', `${FORMAT}\\0`],
  ];
  const plain = await walk(find, args, job);
  if (!plain.wasDenied || !bubblewrap) return plain;
  // In a user namespace, a user can read its own folders whatever their mode.
  const privilege = ['--unshare-user', '--cap-add', 'CAP_DAC_READ_SEARCH', '--die-with-parent'];
  const whole = await walk(bubblewrap, [...privilege, '--dev-bind', '/', '/', find, ...args], job);
  return whole.bytes > plain.bytes ? whole : plain;
}

async function walk(
  program: string,
  args: string[],
  { times, stop }: MeasureJob,
): Promise<Measure & { wasDenied: boolean }> {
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

  const shouldStop = (): boolean => Atomics.load(stop, 0) !== 0;
  const { wasDenied } = await runFind(program, args, { onRecord: count, shouldStop });
  return { ...found, wasDenied };
}
