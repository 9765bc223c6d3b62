import { type Environment, findProgram, SYSTEM_PATH } from '../environment.ts';
import { FIRST_DESCRIPTOR, type Launch } from '../launch.ts';
import { setuidFilter } from './setuid-filter.ts';

/** Devices still work on a read-only mount, but their modes cannot change. Bubblewrap's own read-only mounts forbid devices. */
const FREEZE_DEVICES = '"$0" --no-mtab -o remount,bind,ro /dev && exec "$@"';

/** How to start bubblewrap on this machine. */
export interface Bubblewrap {
  program: string;
  /** Starts it for an agent. */
  prefix: string[];
  filter?: Buffer | undefined;
}

/**
 * Under a server that runs as root, an agent has no capabilities, but it owns what root owns. So it is kept from
 * leaving a setuid program, and from changing the machine's `/dev/null` and the like.
 */
export async function prepareBubblewrap(program: string): Promise<Bubblewrap> {
  if (process.geteuid?.() !== 0) return { program, prefix: [] };
  const [unshare, mount] = await Promise.all(
    ['unshare', 'mount'].map((name) => findProgram(name, SYSTEM_PATH)),
  );
  const filter = setuidFilter();
  if (!unshare || !mount) return { program, prefix: [], filter };
  const ownMounts = ['--mount', '--propagation=slave', '--'];
  return { program, prefix: [unshare, ...ownMounts, '/bin/sh', '-c', FREEZE_DEVICES, mount], filter };
}

/**
 * The variables go over a pipe. In bubblewrap's own environment, one such as `LD_PRELOAD` would act before there is a
 * sandbox, and on its command line anybody could read them.
 */
export function bubblewrapLaunch(
  { program: bubblewrap, prefix, filter }: Bubblewrap,
  { args, cwd, env, directories = [] }: Omit<Launch, 'program'>,
  furtherFilter?: Buffer,
): Launch {
  const [program = bubblewrap, ...first] = [...prefix, bubblewrap];
  const next = FIRST_DESCRIPTOR + directories.length;
  const inputs = [variablesAsArguments(env), filter ?? [], furtherFilter ?? []].flat();
  const fromPipes = inputs.flatMap((_, at) => [at === 0 ? '--args' : '--add-seccomp-fd', String(next + at)]);
  return { program, args: [...first, ...fromPipes, ...args], cwd, env: {}, directories, inputs };
}

function variablesAsArguments(env: Environment): Buffer {
  const words = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : ['--setenv', name, value],
  );
  if (words.some((word) => word.includes('\0'))) throw new Error('a variable holds a NUL character');
  return Buffer.from(words.map((word) => `${word}\0`).join(''));
}
