import { digest } from '@harness-runtime/util/internal';

/** How a request's large work is spread over time. A server gives one to each tenant, so that none holds up another. */
export interface Pace {
  readonly tenant: string;
  /** About how many milliseconds it takes to handle this JSON. */
  costOf(value: unknown): number;
  /** Call it after a step of work, and wait before the next. */
  spend(costMs: number): Promise<void> | undefined;
  /** The digest of a value that may be large. */
  digest(value: unknown): Promise<string>;
}

/** A caller in the same process gets all that it asks for, at once. */
export const UNPACED: Pace = {
  tenant: '',
  costOf: () => 0,
  spend: () => undefined,
  digest: async (value) => digest(value),
};
