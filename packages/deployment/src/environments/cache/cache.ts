import type { Conversation } from '@harness-runtime/protocol';
import type { SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';
import type { DeploymentOptions } from '../../options.ts';
import type { TenantLimit } from '../../storage/limit.ts';

export interface SetupRequest {
  tenant: string;
  /** With the values of its secrets. */
  environment: SaveEnvironmentRequest & { id: string };
  /** The real path. Nothing else writes there until `prepare` is done. */
  workspace: string;
  /** The real path of setup's `HOME`, if the agent gets what setup leaves there. */
  home?: string | undefined;
  /** Without it, setup just runs. */
  git: Conversation['git'];
  /** Whether the workspace is a clone in which neither an agent nor an earlier setup has run. */
  isPristine: boolean;
  signal: AbortSignal;
  notify(notice: { code: string; message: string }): void;
}

export interface SetupCache {
  /** Restores a result, or calls `runSetup` once, or both. It throws only what that throws, or the reason of `signal`. */
  prepare(request: SetupRequest, runSetup: () => Promise<void>): Promise<void>;
  /** Removes the results of an environment. */
  forget(tenant: string, environmentId: string): Promise<void>;
  close(): Promise<void>;
}

export type SetupCacheOptions = Pick<
  DeploymentOptions,
  'store' | 'host' | 'dataDir' | 'encryptionKey' | 'blobs' | 'logger'
> & { limit: TenantLimit };

export async function openSetupCache(_options: SetupCacheOptions): Promise<SetupCache> {
  return { prepare: (_request, runSetup) => runSetup(), forget: async () => {}, close: async () => {} };
}
