import { readFile, realpath, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf } from '@harness-runtime/util/internal';
import { exports as exportedBy } from 'resolve.exports';
import { pathFrom } from '../config/yaml-file.ts';

const PATH = /^(\.\.?|~)(\/|$)|^\//;
const PACKAGE = /^((?:@[\w.-]+\/)?\w[\w.-]*)((?:\/[\w-][\w.-]*)*)$/;
const WRITABLE_BY_ALL = 0o002;

export interface FoundModule {
  /** The file or package, before links are followed. */
  location: string;
  /** The real path of the file to import. */
  file: string;
  /** The real path of its package, unless the module was named as a file. */
  packageDirectory?: string;
}

/** Finds a file, a package's directory or an installed package, as seen from the file `from`. It runs no code. */
export async function findModule(specifier: string, from: string): Promise<FoundModule> {
  if (PATH.test(specifier)) {
    const location = pathFrom(from, specifier);
    const found = await stat(location).catch(() => undefined);
    if (!found) throw new Error(`names ${location}, which does not exist`);
    return found.isDirectory() ? entryOf(location, '.') : { location, file: await realpath(location) };
  }
  const [, name, subpath] = PACKAGE.exec(specifier) ?? [];
  if (!name)
    throw new Error("must be a package's name with no version, or a path that begins with ./, ~/ or /");
  return entryOf(await installed(name, dirname(from)), `.${subpath}`);
}

async function installed(name: string, start: string): Promise<string> {
  for (let folder = start; ; folder = dirname(folder)) {
    const location = join(folder, 'node_modules', name);
    if (await stat(location).catch(() => undefined)) {
      if (!((await stat(folder)).mode & WRITABLE_BY_ALL)) return location;
      throw new Error(`leads to ${location}, but every user can write to ${folder}. Install it elsewhere`);
    }
    if (folder === dirname(folder)) {
      throw new Error(
        `names the package ${name}, which is not installed in ${start} or above. Install it there, or begin a path with ./`,
      );
    }
  }
}

async function entryOf(location: string, subpath: string): Promise<FoundModule> {
  const packageDirectory = await realpath(location);
  try {
    const manifestFile = join(packageDirectory, 'package.json');
    const manifest = JSON.parse(await readFile(manifestFile, 'utf8'));
    const [target = subpath] = exportedBy({ name: 'the package', ...manifest }, subpath) ?? [];
    const file = createRequire(manifestFile).resolve(target);
    return { location, file, packageDirectory };
  } catch (cause) {
    const [reason] = messageOf(cause).split('\n');
    throw new Error(
      `leads to ${location}, which has no entry point (${reason}). Build it, or correct its package.json`,
      { cause },
    );
  }
}
