import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmod, glob, lstat, mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ProtocolError } from '@harness-runtime/protocol';
import { isExecutable } from './environment.ts';
import { npmInstall } from './npm.ts';

export interface Release {
  npmPackage: string;
  /** An exact version. */
  version: string;
  /** Glob patterns relative to the install's node_modules. The first that matches an executable file wins. */
  executables: readonly string[];
  /** Exact versions of packages to install beside it, by name. npm then adds no peer dependency of its own choice. */
  companions?: Readonly<Record<string, string>> | undefined;
  /** For a program that unpacks itself. The install runs it once in its own folder, with these variables alone. */
  unpackEnv?: Readonly<Record<string, string>> | undefined;
}

export interface InstallOptions {
  /** The default is `HARNESS_CACHE_DIR`, else `harness-runtime` in `XDG_CACHE_HOME` or `~/.cache`. */
  cacheDir?: string | undefined;
  /** Gets a line for a person to read, and only when something has to be downloaded. */
  onProgress?: ((message: string) => void) | undefined;
  signal?: AbortSignal | undefined;
}

const PACKAGE_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
const EXACT_VERSION = /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
const STAGING_PREFIX = '.staging-';
const UNPACK_TIMEOUT_MS = 5 * 60 * 1000;
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** The absolute path of an installed release's executable. Never uses the network. */
export async function findRelease(
  release: Release,
  { cacheDir }: Pick<InstallOptions, 'cacheDir'> = {},
): Promise<string | undefined> {
  return findExecutable(releaseDirectory(release, cacheDir), release);
}

/** Gives the executable's absolute path, installing it first if need be. The cache never holds half a release. */
export async function installRelease(release: Release, options: InstallOptions = {}): Promise<string> {
  const directory = releaseDirectory(release, options.cacheDir);
  const installed = await findExecutable(directory, release);
  if (installed) return installed;

  const spec = `${release.npmPackage}@${release.version}`;
  options.signal?.throwIfAborted();
  options.onProgress?.(`Installing ${spec} with npm`);
  try {
    const executable = await stageAndPublish(release, directory, options.signal);
    options.onProgress?.(`Installed ${spec} in ${directory}`);
    return executable;
  } catch (cause) {
    options.signal?.throwIfAborted();
    const reason = cause instanceof Error ? cause.message : cause;
    throw new ProtocolError('PROVIDER_UNAVAILABLE', `Could not install ${spec}: ${reason}`, { cause });
  }
}

async function stageAndPublish(release: Release, directory: string, signal?: AbortSignal): Promise<string> {
  const releases = dirname(directory);
  await mkdir(releases, { recursive: true });
  await removeAbandonedStaging(releases);
  const staging = await mkdtemp(join(releases, STAGING_PREFIX));
  try {
    const fresh = join(staging, 'fresh');
    await mkdir(fresh);
    await npmInstall(fresh, specsOf(release), { withPeers: !release.companions, signal });
    // Some packages leave this to an install script, and none is run.
    for (const file of await candidates(fresh, release)) await chmod(file, 0o755);
    const executable = await findExecutable(fresh, release);
    if (!executable) {
      throw new Error(
        `it has no executable at ${release.executables.join(' or ')}. Either it has no build for ${process.platform}-${process.arch}, or that download failed and is worth another try.`,
      );
    }
    if (release.unpackEnv) await unpack(executable, { ...release.unpackEnv, HOME: staging }, signal);
    try {
      await rename(fresh, directory);
    } catch {
      // The place is taken, either by a concurrent install or by one that has since lost its executable.
      const concurrent = await findExecutable(directory, release);
      if (concurrent) return concurrent;
      await rename(directory, join(staging, 'damaged'));
      await rename(fresh, directory);
    }
    return directory + executable.slice(fresh.length);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function unpack(executable: string, env: Record<string, string>, signal?: AbortSignal): Promise<void> {
  const limits = { signal, timeout: UNPACK_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
  await promisify(execFile)(executable, { cwd: dirname(executable), env, ...limits });
}

async function removeAbandonedStaging(releases: string): Promise<void> {
  for (const name of await readdir(releases)) {
    if (!name.startsWith(STAGING_PREFIX)) continue;
    const path = join(releases, name);
    const info = await stat(path).catch(() => undefined);
    if (info && Date.now() - info.mtimeMs > ABANDONED_AFTER_MS)
      await rm(path, { recursive: true, force: true });
  }
}

async function findExecutable(directory: string, release: Release): Promise<string | undefined> {
  for (const file of await candidates(directory, release)) if (await isExecutable(file)) return file;
  return undefined;
}

/** Regular files only, since a link could lead out of the install. The best match is first. */
async function candidates(directory: string, release: Release): Promise<string[]> {
  const cwd = join(directory, 'node_modules');
  const files: string[] = [];
  for (const pattern of release.executables) {
    for (const match of (await Array.fromAsync(glob(pattern, { cwd }))).sort()) {
      if ((await lstat(join(cwd, match))).isFile()) files.push(join(cwd, match));
    }
  }
  return files;
}

function releaseDirectory(release: Release, cacheDir = defaultCacheDir()): string {
  const [spec, ...companions] = specsOf(release);
  const digest = createHash('sha256').update(companions.sort().join()).digest('hex').slice(0, 8);
  return resolve(cacheDir, 'releases', spec.replace('/', '+') + (release.companions ? `_${digest}` : ''));
}

function specsOf({ npmPackage, version, companions = {} }: Release): [string, ...string[]] {
  return [specOf(npmPackage, version), ...Object.entries(companions).map((pair) => specOf(...pair))];
}

function specOf(name: string, version: string): string {
  const spec = `${name}@${version}`;
  if (PACKAGE_NAME.test(name) && EXACT_VERSION.test(version)) return spec;
  throw new ProtocolError(
    'VALIDATION_ERROR',
    `${JSON.stringify(spec)} is not an npm package name with an exact version, such as tool@1.2.3.`,
  );
}

export function defaultCacheDir(): string {
  const { HARNESS_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return HARNESS_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'harness-runtime');
}
