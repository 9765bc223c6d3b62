import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Environment, findProgram, SYSTEM_PATH } from '../environment.ts';
import type { Launch } from '../launch.ts';
import { FIRST_DESCRIPTOR } from '../launcher/child.ts';
import { type Filter, seccompProgram } from './seccomp.ts';
import { setuidFilter } from './setuid-filter.ts';

/** Devices still work on a read-only mount, but their modes cannot change. Bubblewrap's own read-only mounts forbid devices. */
const FREEZE_DEVICES = '"$0" --no-mtab -o remount,bind,ro /dev && exec "$@"';
/** Under uid 0, tar would give each file the owner and mode that the archive names, and fail. */
const TAR_AS_USER = { TAR_OPTIONS: '--no-same-owner --no-same-permissions' };

/** How to start bubblewrap on this machine. */
export interface Bubblewrap {
  program: string;
  /** As in `Launch`, for an agent's sandbox. */
  mounting: string[];
  filters: Filter[];
  env: Environment;
  /** Whether it takes `--size` and `--perms`. One that is older than 0.7 or is setuid may not. */
  isRecent: boolean;
}

/**
 * Under a server that runs as root, an agent has no capabilities, but it owns what root owns. So it is kept from
 * leaving a setuid program, and from changing the machine's `/dev/null` and the like.
 */
export async function prepareBubblewrap(program: string): Promise<Bubblewrap> {
  const isRecent = await promisify(execFile)(program, ['--size', '1', '--version'], { cwd: '/' }).then(
    () => true,
    () => false,
  );
  if (process.geteuid?.() !== 0) return { program, isRecent, mounting: [], filters: [], env: {} };
  const [unshare, mount] = await Promise.all(
    ['unshare', 'mount'].map((name) => findProgram(name, SYSTEM_PATH)),
  );
  const ownMounts = ['--mount', '--propagation=slave', '--'];
  const mounting = unshare && mount ? [unshare, ...ownMounts, '/bin/sh', '-c', FREEZE_DEVICES, mount] : [];
  return { program, isRecent, mounting, filters: [setuidFilter], env: TAR_AS_USER };
}

/** The arguments for the folders that lie in memory. Their files count against the limits with a size or without. */
export function temporaryMounts({ isRecent }: Bubblewrap, maxBytes: number | undefined): string[] {
  const size = isRecent && maxBytes ? ['--size', String(maxBytes)] : [];
  return ['/tmp', '/dev/shm'].flatMap((folder) => [...size, '--tmpfs', folder]);
}

/**
 * The variables go over a pipe. In bubblewrap's own environment, one such as `LD_PRELOAD` would act before there is a
 * sandbox, and on its command line anybody could read them.
 */
export function bubblewrapLaunch(
  { program, mounting, filters, env: defaults }: Bubblewrap,
  { args, env, directories = [], files = [] }: Pick<Launch, 'args' | 'env' | 'directories' | 'files'>,
  furtherFilters: readonly Filter[] = [],
): Launch {
  const next = FIRST_DESCRIPTOR + directories.length + files.length;
  const seccomp = seccompProgram([...filters, ...furtherFilters]);
  const inputs = [variablesAsArguments({ ...defaults, ...env }), seccomp ?? []].flat();
  const fromPipes = inputs.flatMap((_, at) => [at === 0 ? '--args' : '--seccomp', String(next + at)]);
  return { program, args: [...fromPipes, ...args], cwd: '/', env: {}, mounting, directories, files, inputs };
}

function variablesAsArguments(env: Environment): Buffer {
  const words = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : ['--setenv', name, value],
  );
  if (words.some((word) => word.includes('\0'))) throw new Error('a variable holds a NUL character');
  return Buffer.from(words.map((word) => `${word}\0`).join(''));
}
