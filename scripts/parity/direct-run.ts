import type { Command, SessionHost } from '../../packages/core/src/index.ts';

export interface DirectSetup {
  /** A fresh home, and the sample repository as the workspace. No sandbox confines it. */
  host: SessionHost;
  /** The tested version. A path to JavaScript runs on this Node. */
  program: string;
  /** The scripted model, with no `/v1`. */
  modelUrl: string;
  /** The model that was asked for through the runtime, for a harness that has no default of its own. */
  model: string;
  prompt: string;
}

/**
 * How a user who trusts the repository runs one harness alone: its own defaults, but for the endpoint, and with
 * telemetry off. `direct/<id>.ts` exports one as `direct`. The process is ended after its first call that offers tools.
 */
export type DirectRun = (setup: DirectSetup) => Promise<Command & { input?: string }>;
