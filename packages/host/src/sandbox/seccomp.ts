import { constants } from 'node:os';

export type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

/** As in linux/audit.h. A 64-bit kernel also runs the programs of its 32-bit kin. */
const ARCHITECTURES = { x64: 0xc000003e, ia32: 0x40000003, arm64: 0xc00000b7, arm: 0x40000028 };
const X32_BIT = 0x40000000;

type Architecture = keyof typeof ARCHITECTURES;

/** Its instructions start with the number of the system call loaded, and leave it so for the calls that they pass over. */
export type Filter = (architecture: Architecture) => Instruction[];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
export const loadArgument = (index: number): Instruction => load(16 + 8 * index);
export const keepBits = (mask: number): Instruction => [0x54, 0, 0, mask >>> 0];
export const allow: Instruction = [0x06, 0, 0, 0x7fff0000];
export const fail = (errno: number): Instruction => [0x06, 0, 0, 0x50000 | errno];
export const ifEqual = (value: number, then: Instruction[]): Instruction[] => [
  [0x15, 0, then.length, value],
  ...then,
];
export const ifAnyBit = (bits: number, then: Instruction[]): Instruction[] => [
  [0x45, 0, then.length, bits],
  ...then,
];

/** What no filter answers is allowed. Gives `undefined` with no filters, and on a processor that it does not know. */
export function seccompProgram(filters: readonly Filter[]): Buffer | undefined {
  if (filters.length === 0 || !Object.hasOwn(ARCHITECTURES, process.arch)) return undefined;
  const judge: Filter = (architecture) => filters.flatMap((filter) => filter(architecture));
  const program = [
    load(4),
    ...Object.entries(ARCHITECTURES).flatMap(([name, number]) =>
      ifEqual(number, [load(0), keepBits(~X32_BIT), ...judge(name as Architecture), allow]),
    ),
    fail(constants.errno.ENOSYS),
  ];
  const bytes = Buffer.alloc(8 * program.length);
  for (const [index, [code, ifTrue, ifFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, 8 * index);
    bytes.set([ifTrue, ifFalse], 8 * index + 2);
    bytes.writeUInt32LE(operand, 8 * index + 4);
  }
  return bytes;
}
