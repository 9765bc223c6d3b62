import { opendirSync, readlinkSync, statfsSync, statSync } from 'node:fs';
import { readIfPossible } from '../process-table.ts';

const MEMORY_FOLDERS = ['/tmp', '/dev/shm'];

/** All sessions share the thread that samples, so none may make a sample long. */
const MAX_DESCRIPTORS = 10_000;
const TMPFS = 0x01021994;
/** About what the kernel needs to keep one file in memory. */
const INODE_BYTES = 1024;

/** What the files in the sandboxes' own `/tmp` and `/dev/shm` take. Their launchers still see the machine's. */
export function temporaryBytes(pids: readonly number[]): number {
  const seen = new Set(MEMORY_FOLDERS.map(deviceOf));
  let bytes = 0;
  for (const path of pids.flatMap((pid) => MEMORY_FOLDERS.map((folder) => `/proc/${pid}/root${folder}`))) {
    const device = deviceOf(path);
    if (device === undefined || seen.has(device)) continue;
    const use = ifPossible(() => statfsSync(path));
    if (use?.type !== TMPFS) continue;
    seen.add(device);
    bytes += (use.blocks - use.bfree) * use.bsize + (use.files - use.ffree) * INODE_BYTES;
  }
  return bytes;
}

/** What the files take that have been deleted from the file systems of these folders, and are still open. */
export function deletedBytes(pids: readonly number[], folders: readonly string[]): number {
  const devices = new Set(folders.map(deviceOf));
  const sizes = new Map<string, number>();
  for (const path of descriptorsOf(pids)) {
    const file = ifPossible(() => (readlinkSync(path).endsWith(' (deleted)') ? statSync(path) : undefined));
    if (file?.nlink === 0 && devices.has(file.dev)) sizes.set(`${file.dev}:${file.ino}`, file.blocks * 512);
  }
  return sum(sizes.values());
}

function* descriptorsOf(pids: readonly number[]): Generator<string> {
  let left = MAX_DESCRIPTORS;
  for (const pid of pids) {
    const folder = ifPossible(() => opendirSync(`/proc/${pid}/fd`));
    const next = (): string | undefined => ifPossible(() => folder?.readSync()?.name);
    try {
      for (let name = next(); name && left-- > 0; name = next()) yield `/proc/${pid}/fd/${name}`;
    } finally {
      folder?.closeSync();
    }
  }
}

/** Pages that the kernel could drop, such as those of programs and cached files, do not count. */
export function holdsMoreMemory(pids: readonly number[], temporary: number, maxBytes: number): boolean {
  const passes = (uses: Memory[]): boolean =>
    // Shared pages may be those of the temporary files.
    sum(uses.map(({ own }) => own)) + Math.max(temporary, sum(uses.map(({ shared }) => shared))) > maxBytes;
  // The quick figure counts a page once for each process that has it, so it can only be too high.
  return passes(pids.map(residentMemory)) && passes(pids.map(proportionalMemory));
}

interface Memory {
  own: number;
  shared: number;
}

function residentMemory(pid: number): Memory {
  const status = readIfPossible(`/proc/${pid}/status`);
  return { own: bytesOf(status, 'RssAnon') + bytesOf(status, 'VmSwap'), shared: bytesOf(status, 'RssShmem') };
}

function proportionalMemory(pid: number): Memory {
  const maps = readIfPossible(`/proc/${pid}/smaps_rollup`);
  if (!maps.includes('Pss_Anon')) return residentMemory(pid);
  return { own: bytesOf(maps, 'Pss_Anon') + bytesOf(maps, 'SwapPss'), shared: bytesOf(maps, 'Pss_Shmem') };
}

function bytesOf(text: string, key: string): number {
  return Number(new RegExp(`^${key}:\\s*(\\d+) kB`, 'm').exec(text)?.[1] ?? 0) * 1024;
}

function deviceOf(path: string): number | undefined {
  return ifPossible(() => statSync(path).dev);
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const each of numbers) total += each;
  return total;
}

/** A process may end at any moment, or forbid inspection. */
export function ifPossible<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
