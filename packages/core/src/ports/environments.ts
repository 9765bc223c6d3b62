import type { EventData, Execution } from '@harness-runtime/protocol';
import type { NetworkSetting } from './host.ts';

/** Makes workspaces ready for an agent. With it, a runtime serves the feature `environments`. */
export interface Environments {
  /** Throws NOT_FOUND unless the tenant has it. */
  admit(tenant: string, environmentId: string): Promise<void>;
  /**
   * Before each run gives the task to a harness. It does nothing where setup is done, or there is none. Else it calls
   * `run`, or restores what an earlier call of that left. It throws what `run` throws, or SETUP_FAILED.
   */
  prepare(preparation: Preparation): Promise<void>;
  /** Before the closing snapshot of an execution that no harness has had. It clears away what a crash in setup has left. */
  finishCutOff(tenant: string, conversationId: string): Promise<void>;
}

export interface Preparation {
  tenant: string;
  execution: Execution;
  signal: AbortSignal;
  notify(notice: EventData<'notice'>): void;
  /** Awaited before any file is changed. */
  begin(): Promise<void>;
  /** Runs the commands and logs them. No process is left when it settles. */
  run(setup: Setup): Promise<void>;
}

export interface Setup {
  commands: readonly string[];
  secrets: Readonly<Record<string, string>>;
  /** What the log must not show. */
  masked: readonly string[];
  network: NetworkSetting | undefined;
}
