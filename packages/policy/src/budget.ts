import { createContext, Script } from 'node:vm';

/** Linux passes no longer argument to a program, so no longer command reaches `sh -c`. */
export const MAX_SUBJECT_LENGTH = 128 * 1024;
const TIMEOUT_MS = 60;

const RUN = new Script('work()');
let context: { work?: (() => unknown) | undefined } | undefined;

class TooLong extends Error {}

/** The timeout cannot interrupt one step of the engine, such as a search in a text, so each must be short. */
export function checkLength(text: string): void {
  if (text.length > MAX_SUBJECT_LENGTH) throw new TooLong();
}

/** Gives nothing if the work meets too long a text, nests too deep or takes too long. It must have no side effects. */
export function withinBudget<Result>(work: () => Result): Result | undefined {
  context ??= createContext({});
  context.work = work;
  const began = cpuMs();
  try {
    // On a busy machine the time can pass while others run, which says nothing about the work.
    for (let timeout = TIMEOUT_MS; cpuMs() - began < TIMEOUT_MS / 2; timeout *= 2) {
      try {
        return RUN.runInContext(context, { timeout }) as Result;
      } catch (error) {
        if (error instanceof TooLong || error instanceof RangeError) return undefined;
        if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      }
    }
    return undefined;
  } finally {
    context.work = undefined;
  }
}

function cpuMs(): number {
  // Node 22.18 can only count for the whole process.
  const { user, system } = process.threadCpuUsage?.() ?? process.cpuUsage();
  return (user + system) / 1000;
}
