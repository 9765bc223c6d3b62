import { setTimeout as delay } from 'node:timers/promises';

/** Calls again after each of the delays, for as long as the failure is one that may pass. */
export async function retrying<Result>(
  call: () => Promise<Result>,
  delaysMs: readonly number[],
  mayPass: (error: unknown) => boolean,
): Promise<Result> {
  for (const wait of delaysMs) {
    try {
      return await call();
    } catch (error) {
      if (!mayPass(error)) throw error;
      await delay(wait);
    }
  }
  return call();
}
