import { constants } from 'node:os';
import { allow, fail, type Instruction, ifAnyBit, ifEqual, loadArgument, seccompProgram } from './seccomp.ts';

/** A system call that sets a mode: its number, the argument that holds the mode, and the one with the flags of `open`. */
type Call = [number: number, mode: number, flags?: number];

/** Each lists those that it has of open, creat, chmod, fchmod, mknod, openat, mknodat and fchmodat. */
// biome-ignore format: a row for each architecture
const CALLS = {
  x64: [[2, 2, 1], [85, 1], [90, 1], [91, 1], [133, 1], [257, 3, 2], [259, 2], [268, 2]],
  ia32: [[5, 2, 1], [8, 1], [15, 1], [94, 1], [14, 1], [295, 3, 2], [297, 2], [306, 2]],
  arm64: [[52, 1], [56, 3, 2], [33, 2], [53, 2]],
  arm: [[5, 2, 1], [8, 1], [15, 1], [94, 1], [14, 1], [322, 3, 2], [324, 2], [333, 2]],
} satisfies Record<string, Call[]>;
const FCHMODAT2: Call = [452, 2];
/** A filter cannot see the mode in io_uring or openat2. Programs do without them, as on an older kernel. */
const OPAQUE_CALLS = [425, 437];

const SETUID = 0o4000;
const CREATES_FILE = 0o100 | 0o20000000;

/** A seccomp program under which no file can be marked setuid, or `undefined` on a processor that it does not know. */
export function setuidFilter(): Buffer | undefined {
  return seccompProgram((architecture) => judgeCalls([...CALLS[architecture], FCHMODAT2]));
}

function judgeCalls(calls: Call[]): Instruction[] {
  return [
    ...OPAQUE_CALLS.flatMap((number) => ifEqual(number, [fail(constants.errno.ENOSYS)])),
    ...calls.flatMap(([number, mode, flags]) => {
      const ofMode = [loadArgument(mode), ...ifAnyBit(SETUID, [fail(constants.errno.EPERM)])];
      const checks = flags === undefined ? ofMode : [loadArgument(flags), ...ifAnyBit(CREATES_FILE, ofMode)];
      return ifEqual(number, [...checks, allow]);
    }),
  ];
}
