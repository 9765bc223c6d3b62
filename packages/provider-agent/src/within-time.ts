import { runInNewContext } from 'node:vm';

const MAX_MS = 1000;

/** For work in the server that some input makes very slow. Only a script's time limit can stop it. */
export function withinTime<Result>(work: () => Result, tooSlow: string): Result {
  try {
    return runInNewContext('work()', { work }, { timeout: MAX_MS });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    throw new Error(tooSlow, { cause });
  }
}
