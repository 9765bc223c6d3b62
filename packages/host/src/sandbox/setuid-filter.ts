import { constants } from 'node:os';
import { allow, type Filter, fail, ifAnyBit, ifEqual, loadArgument } from './seccomp.ts';

/** The numbers of chmod and fchmod, which have the mode as their second argument, and of fchmodat, which has it third. */
const CALLS = {
  x64: { plain: [90, 91], at: 268 },
  ia32: { plain: [15, 94], at: 306 },
  arm64: { plain: [52], at: 53 },
  arm: { plain: [15, 94], at: 333 },
};
const FCHMODAT2 = 452;
const SETUID = 0o4000;

/**
 * Leaves no way to make a setuid program. A new file may still be given the mark, since a filter cannot see into
 * `openat2` and `tar` needs that call. But the kernel takes the mark away as soon as the agent gives the file a length.
 */
export const setuidFilter: Filter = (architecture) => {
  const { plain, at } = CALLS[architecture];
  const refusal = ifAnyBit(SETUID, [fail(constants.errno.EPERM)]);
  return [
    ...plain.flatMap((number) => ifEqual(number, [loadArgument(1), ...refusal, allow])),
    ...[at, FCHMODAT2].flatMap((number) => ifEqual(number, [loadArgument(2), ...refusal, allow])),
  ];
};
