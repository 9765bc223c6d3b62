import type { Config, Execution, Policy } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';

/** Stands for the model that a harness program picks by itself, whose name the server does not learn. */
export const OWN_CHOICE_OF_MODEL = 'default';

/** The longest wait that a 32-bit timer holds. */
export const MAX_TIMEOUT_SECONDS = Math.floor((2 ** 31 - 1) / 1000);

/** A harness, as far as starting a task on it goes. */
export interface ResolvedHarness {
  /** With the prefix `chrn_`, however it was named. */
  id: string;
  /** The provider behind it. */
  base: string;
  /**
   * For `startExecution`. A task lays its own `model`, `instructions` and `limits` over this config. A provider takes
   * the policy that is carried over, and with none runs unasked, or throws FORBIDDEN where it may not. It also
   * stays on the endpoint of the last task, so that the same key pays.
   */
  submit(
    carried: Policy | undefined,
    endpoint: string | undefined,
  ): ({ providerId: string } | { profileId: string }) & { config: Config };
  hasTimeLimit: boolean;
  /** It has tools of the application, and no limit on the wait for their results. */
  mayWaitForEver: boolean;
  /** Throws `model_unavailable` for a model that is known not to run on it. */
  assertRuns(model: string, endpoint: string | undefined): Promise<void>;
}

/** What tasks and sessions need to know about harnesses. */
export interface HarnessDirectory {
  /** Takes a provider's plain id too, and gives the default harness for none. Throws `harness_not_found`. */
  resolve(call: Call, harnessId: string | undefined): Promise<ResolvedHarness>;
  /** The harness of any execution, begun on either API. It never changes, not even when the harness is deleted. */
  idOf(execution: Execution): string;
}
