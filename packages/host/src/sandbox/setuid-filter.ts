import { constants } from 'node:os';

/** A system call that sets a mode: its number, the argument that holds the mode, and the one with the flags of `open`. */
type Call = [number: number, mode: number, flags?: number];
type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

/** Each lists those that it has of open, creat, chmod, fchmod, mknod, openat, mknodat and fchmodat. */
// biome-ignore format: a row for each architecture
const CALLS = {
  x64: [[2, 2, 1], [85, 1], [90, 1], [91, 1], [133, 1], [257, 3, 2], [259, 2], [268, 2]],
  ia32: [[5, 2, 1], [8, 1], [15, 1], [94, 1], [14, 1], [295, 3, 2], [297, 2], [306, 2]],
  arm64: [[52, 1], [56, 3, 2], [33, 2], [53, 2]],
  arm: [[5, 2, 1], [8, 1], [15, 1], [94, 1], [14, 1], [322, 3, 2], [324, 2], [333, 2]],
} satisfies Record<string, Call[]>;
/** As in linux/audit.h. A 64-bit kernel also runs the programs of its 32-bit kin. */
const ARCHITECTURES = { x64: 0xc000003e, ia32: 0x40000003, arm64: 0xc00000b7, arm: 0x40000028 };
const FCHMODAT2: Call = [452, 2];
/** A filter cannot see the mode in io_uring or openat2. Programs do without them, as on an older kernel. */
const OPAQUE_CALLS = [425, 437];

const X32_BIT = 0x40000000;
const SETUID = 0o4000;
const CREATES_FILE = 0o100 | 0o20000000;
const ALLOW = 0x7fff0000;
const FAIL = 0x50000;

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const loadArgument = (index: number): Instruction => load(16 + 8 * index);
const keepBits = (mask: number): Instruction => [0x54, 0, 0, mask >>> 0];
const answer = (verdict: number): Instruction => [0x06, 0, 0, verdict];
const ifEqual = (value: number, then: Instruction[]): Instruction[] => [
  [0x15, 0, then.length, value],
  ...then,
];
const ifAnyBit = (bits: number, then: Instruction[]): Instruction[] => [
  [0x45, 0, then.length, bits],
  ...then,
];

/** A seccomp program under which no file can be marked setuid, or `undefined` on a processor that it does not know. */
export function setuidFilter(): Buffer | undefined {
  if (!Object.hasOwn(CALLS, process.arch)) return undefined;
  const program = [
    load(4),
    ...Object.entries(CALLS).flatMap(([name, calls]) =>
      ifEqual(ARCHITECTURES[name as keyof typeof CALLS], judgeCalls([...calls, FCHMODAT2])),
    ),
    answer(FAIL | constants.errno.ENOSYS),
  ];
  const bytes = Buffer.alloc(8 * program.length);
  for (const [index, [code, ifTrue, ifFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, 8 * index);
    bytes.set([ifTrue, ifFalse], 8 * index + 2);
    bytes.writeUInt32LE(operand, 8 * index + 4);
  }
  return bytes;
}

function judgeCalls(calls: Call[]): Instruction[] {
  return [
    load(0),
    keepBits(~X32_BIT),
    ...OPAQUE_CALLS.flatMap((number) => ifEqual(number, [answer(FAIL | constants.errno.ENOSYS)])),
    ...calls.flatMap(([number, mode, flags]) => {
      const ofMode = [loadArgument(mode), ...ifAnyBit(SETUID, [answer(FAIL | constants.errno.EPERM)])];
      const checks = flags === undefined ? ofMode : [loadArgument(flags), ...ifAnyBit(CREATES_FILE, ofMode)];
      return ifEqual(number, [...checks, answer(ALLOW)]);
    }),
    answer(ALLOW),
  ];
}
