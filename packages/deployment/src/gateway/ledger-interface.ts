import type { Gateway } from '@harness-runtime/core/internal';
import type { Config, Execution, Usage } from '@harness-runtime/protocol';
import type { BilledUsage } from './formats/format.ts';
import type { ModelCall, ModelTarget } from './model-call.ts';

/** What the gateway asks of the ledger. */
export interface Ledger {
  /**
   * At submit. `target` is absent when the harness bypasses the gateway. Throws BUDGET_EXHAUSTED, or
   * CAPABILITY_UNSUPPORTED for a cap or a budget that could not hold.
   */
  admit(request: {
    tenant: string;
    providerId: string;
    limits: Config['limits'];
    target: (Omit<ModelTarget, 'model'> & { model: string | undefined }) | undefined;
  }): Promise<void>;
  /** It knows what the execution has used already, before a restart too. */
  openAccount(tenant: string, execution: Execution): Promise<Account>;
  settle: Gateway['settle'];
}

export type UsedCall = ModelCall & { usage: BilledUsage };

export interface OpenCall {
  /** That of its entry in the ledger. */
  id: string;
  /** `charge` calls it. Call it yourself for a call that cost nothing. */
  end(): Promise<void>;
}

export interface Account {
  /**
   * Before each model call. It counts every `charge` that has been called, and so waits while the store is down.
   * Throws LIMIT_EXCEEDED at a cap or a budget, and for a model without the price that one needs.
   */
  authorize(target: ModelTarget): Promise<void>;
  /** As a call goes out. Until `end`, a crash of the server bills what `soFar` last gave. */
  track(soFar: () => UsedCall): OpenCall;
  /** Resolves, once the call is committed, with its own usage as priced and the totals of the execution. */
  charge(call: UsedCall, open?: OpenCall): Promise<{ usage: Usage; totals: Usage }>;
  /** For a harness that bypasses the gateway: its own totals for the execution. Each replaces the last. */
  report(totals: Usage, model: string | undefined): Promise<void>;
}
