// An agent chooses these names, and not every name is UTF-8. So paths and texts here have one character for each byte.

import { randomBytes } from 'node:crypto';
import {
  closeSync,
  fchmodSync,
  lstatSync,
  openSync,
  renameSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { chmod, constants, lstat, open, readdir, readlink, realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import type { RawPath } from '../../snapshots/raw-paths.ts';

const { O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;
/** Linux opens a folder with this whatever its mode. Node has no name for it. */
const O_PATH = 0o10000000;
const MAX_TEXT_BYTES = 16 * 1024 * 1024;

export interface Entry {
  /** `other` is also a file that is too large, or cannot be read. */
  kind: 'file' | 'link' | 'folder' | 'other';
  /** The content of a file, the target of a link, and for the rest something that tells one from the next. */
  text: string;
  mode: number;
  /** Differs after any write. */
  stamp: string;
}

export const bytesOf = (raw: string): Buffer => Buffer.from(raw, 'latin1');
export const textOf = (raw: string): string => bytesOf(raw).toString();

/** A new name that git does not look for. */
export function asideNameOf(name: string): string {
  return `${name.slice(0, 200)}.set-aside-${randomBytes(4).toString('hex')}`;
}

export function isSetAside(name: string): boolean {
  return /\.set-aside-[0-9a-f]{8}$/.test(name);
}

/** A folder that is held open, so that an agent cannot swap it for a link. Nothing here follows a link or waits on a FIFO. */
export class Folder {
  /** Stays the same when the folder is moved. */
  readonly identity: string;
  readonly #held: string;

  private constructor(identity: string, held: string) {
    this.identity = identity;
    this.#held = held;
  }

  /** Does nothing if the folder is gone, or lies behind a link. */
  static async visit(path: RawPath, work: (folder: Folder) => Promise<void>): Promise<void> {
    const handle = await open(bytesOf(path), O_PATH | O_DIRECTORY).catch(unlessOutOfReach);
    if (!handle) return;
    try {
      const held = `/proc/self/fd/${handle.fd}`;
      const [real, { dev, ino, birthtimeMs }] = await Promise.all([readlink(held, 'latin1'), handle.stat()]);
      if (real === path) await work(new Folder(`${dev}:${ino}:${birthtimeMs}`, held));
    } finally {
      await handle.close();
    }
  }

  async list(): Promise<string[]> {
    return (await readdir(this.#held, 'latin1').catch(unlessOutOfReach)) ?? [];
  }

  async read(name: string): Promise<Entry | undefined> {
    const path = this.#inside(name);
    const stats = await lstat(path).catch(unlessOutOfReach);
    if (!stats) return undefined;
    const state = { mode: stats.mode & 0o777, stamp: stampOf(stats) };
    if (stats.isDirectory()) return { kind: 'folder', text: '', ...state, mode: 0 };
    if (stats.isSymbolicLink())
      return { kind: 'link', text: (await readlink(path, 'latin1').catch(unlessOutOfReach)) ?? '', ...state };
    const isText = stats.isFile() && stats.size <= MAX_TEXT_BYTES;
    const file = isText && (await open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch(unlessOutOfReach));
    if (!file) return { kind: 'other', text: state.stamp, ...state };
    try {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size + 1), 0, stats.size + 1, 0);
      return { kind: 'file', text: buffer.toString('latin1', 0, bytesRead), ...state };
    } finally {
      await file.close();
    }
  }

  /**
   * Keeps what is there as `asideName`, and puts a file or a link in its place if one is given. False, with nothing
   * done, if `old` is given and has been written to since it was read.
   */
  replace(name: string, asideName: string, old: Entry | undefined, next: Entry | undefined): boolean {
    const [path, aside] = [this.#inside(name), this.#inside(asideName)];
    const draft = this.#inside(asideNameOf('.draft'));
    const hasDraft = next?.kind === 'file' || next?.kind === 'link';
    // A git that found no config for a moment would write a new one, so a file is copied and replaced in one step.
    const isCopied = hasDraft && old?.kind === 'file';
    if (next?.kind === 'file') create(draft, next);
    if (next?.kind === 'link') symlinkSync(bytesOf(next.text), draft);
    if (isCopied) create(aside, old);
    const now = lstatSync(path, { throwIfNoEntry: false });
    if (old && (!now || stampOf(now) !== old.stamp)) {
      if (hasDraft) unlinkSync(draft);
      if (isCopied) unlinkSync(aside);
      return false;
    }
    if (now && !isCopied) renameSync(path, aside);
    if (hasDraft) renameSync(draft, path);
    return true;
  }

  /** An agent has the server's user, so it can take away that user's rights to a folder. True if it lacked `rights`, and has all back. */
  async unlock(rights: number): Promise<boolean> {
    const { mode } = await stat(this.#held);
    const isLocked = (mode & rights) !== rights;
    if (isLocked) await chmod(this.#held, mode | 0o700);
    return isLocked;
  }

  #inside(name: string): Buffer {
    return bytesOf(`${this.#held}/${name}`);
  }
}

/** Where `path` really leads from `folder`. It is not tidied first, since `..` leaves a link's target. */
export function destinationOf(folder: RawPath, path: RawPath): Promise<RawPath | undefined> {
  return realpath(bytesOf(isAbsolute(path) ? path : `${folder}/${path}`), 'latin1').catch(() => undefined);
}

/** With its exact mode. One that the umask had narrowed would count as a change at every later sweep. */
function create(path: Buffer, { text, mode }: Entry): void {
  const descriptor = openSync(path, 'wx', mode);
  try {
    writeFileSync(descriptor, bytesOf(text));
    fchmodSync(descriptor, mode);
  } finally {
    closeSync(descriptor);
  }
}

function stampOf({ ino, size, ctimeMs }: Stats): string {
  return `${ino} ${size} ${ctimeMs}`;
}

function unlessOutOfReach(error: NodeJS.ErrnoException): undefined {
  if (!['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG', 'EINVAL'].includes(error.code ?? ''))
    throw error;
}
