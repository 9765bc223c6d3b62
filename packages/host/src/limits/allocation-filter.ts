import { constants } from 'node:os';
import { allow, type Filter, fail, ifAnyBit, ifEqual, keepBits, loadArgument } from '../sandbox/seccomp.ts';

const CALLS = {
  // The second ioctl is that of x32.
  x64: { fallocate: 285, ioctl: [16, 514] },
  ia32: { fallocate: 324, ioctl: [54] },
  arm64: { fallocate: 47, ioctl: [29] },
  arm: { fallocate: 352, ioctl: [54] },
};
/** A filter cannot see what goes through io_uring. Programs do without it, as on an older kernel. */
const IO_URING_SETUP = 425;
const PUNCH_HOLE = 0x02;
/** The older ways to reserve space, by type and number: ALLOCSP, ALLOCSP64, RESVSP, RESVSP64 and ZERO_RANGE. */
const RESERVING_IOCTLS = [0x580a, 0x5824, 0x5828, 0x582a, 0x5839];

/**
 * Lets space on a disk be taken only by writing it. Reserving it takes no time, so a whole disk
 * could go between two samples. Programs get the answer of a file system that cannot reserve, such as ZFS.
 */
export const allocationFilter: Filter = (architecture) => {
  const refuse = fail(constants.errno.EOPNOTSUPP);
  const ofIoctl = [
    loadArgument(1),
    keepBits(0xffff),
    ...RESERVING_IOCTLS.flatMap((each) => ifEqual(each, [refuse])),
    allow,
  ];
  return [
    ...ifEqual(IO_URING_SETUP, [fail(constants.errno.ENOSYS)]),
    ...ifEqual(CALLS[architecture].fallocate, [loadArgument(1), ...ifAnyBit(PUNCH_HOLE, [allow]), refuse]),
    ...CALLS[architecture].ioctl.flatMap((number) => ifEqual(number, ofIoctl)),
  ];
};
