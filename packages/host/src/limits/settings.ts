import { ProtocolError } from '@harness-runtime/protocol';

/** What one conversation may use. A megabyte is 2^20 bytes. */
export interface SandboxLimits {
  /** Memory, with the files in `/tmp` and `/dev/shm`. The default is 4096. */
  memoryMb?: number | 'off' | undefined;
  /** Processes at once, the harness's own included. The default is 512. */
  processes?: number | 'off' | undefined;
  /** What it adds to its workspace, homes and temporary folders. The default is 10240. */
  diskMb?: number | 'off' | undefined;
}

export type LimitName = keyof SandboxLimits;

/** A limit that is off is absent. */
export type Limits = Partial<Record<LimitName, number>>;

export const MAX_LIMIT = 2 ** 30;

const DEFAULTS: Required<Limits> = { memoryMb: 4096, processes: 512, diskMb: 10_240 };
const NAMES = Object.keys(DEFAULTS) as LimitName[];

const ADVICE: Record<LimitName, string> = {
  memoryMb: 'Files in /tmp and /dev/shm count as memory. Have the agent use less, or raise the setting.',
  processes: 'Have the agent run fewer processes and threads at once, or raise the setting.',
  diskMb: 'Have the agent delete files in the next turn, or raise the setting.',
};

export function checkLimits(given: SandboxLimits): void {
  for (const [name, value] of Object.entries(given)) {
    const isCount = Number.isInteger(value) && value >= 1 && value <= MAX_LIMIT;
    const problem = !Object.hasOwn(DEFAULTS, name)
      ? `is not a limit. The limits are ${NAMES.join(', ')}`
      : !isCount && value !== undefined && value !== 'off'
        ? `must be a whole number from 1 to ${MAX_LIMIT}, or off`
        : undefined;
    if (problem) throw new ProtocolError('VALIDATION_ERROR', `sandbox.limits.${name} ${problem}.`);
  }
}

export function limitsOf(given: SandboxLimits = {}, withDefaults = false): Limits {
  const limits: Limits = {};
  for (const name of NAMES) {
    const value = given[name] ?? (withDefaults ? DEFAULTS[name] : 'off');
    if (value !== 'off') limits[name] = value;
  }
  return limits;
}

/** The kernel counts threads, of which a JVM, a browser or a Go program has dozens. */
export function maxThreads(processes: number): number {
  return Math.min(16 * Math.max(processes, 64), 4_000_000);
}

export function limitPassed(name: LimitName, limits: Limits, advice = ADVICE[name]): ProtocolError {
  const limit = `sandbox.limits.${name}`;
  const value = limits[name] ?? 0;
  const message = `The conversation passed its limit ${limit} of ${value}, so its processes were stopped. ${advice}`;
  return new ProtocolError('LIMIT_EXCEEDED', message, { details: { limit, value } });
}
