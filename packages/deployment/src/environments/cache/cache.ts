import { createHmac } from 'node:crypto';
import type { Conversation } from '@harness-runtime/protocol';
import type { SaveEnvironmentRequest } from '@harness-runtime/protocol/deployment';
import { canonicalJson, settledWithin } from '@harness-runtime/util/internal';
import { Keyring } from '../../encryption/keyring.ts';
import type { Erasable } from '../../erasure/steps.ts';
import { CachedSetup } from './cached-setup.ts';
import { oneAtATime } from './one-at-a-time.ts';
import { openResults, type ResultsOptions } from './results.ts';

const SWEEP_MS = 5 * 60_000;
const CLOSE_MS = 1000;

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
  /** Restores a result, or calls `runSetup` and keeps its result. It throws only what that throws, or the reason of `signal`. */
  prepare(request: SetupRequest, runSetup: () => Promise<void>): Promise<void>;
  /** Removes the results of an environment. */
  forget(tenant: string, environmentId: string): Promise<void>;
  erasable: Erasable;
  close(): Promise<void>;
}

export type SetupCacheOptions = ResultsOptions;

export async function openSetupCache(options: SetupCacheOptions): Promise<SetupCache> {
  const { store, logger } = options;
  const keyring = new Keyring(store, options);
  const report = (err: unknown): void => logger?.error({ err }, 'the setup cache failed');
  const results = await openResults(options);
  const context = { results, acquire: oneAtATime(store, logger), report };
  let sweeping = Promise.resolve();
  const timer = setInterval(() => {
    sweeping = sweeping.then(results.sweep).catch(report);
  }, SWEEP_MS).unref();

  return {
    async prepare(request, runSetup) {
      const { tenant, environment, git, isPristine } = request;
      if (!isPristine || !git?.baseCommit) return runSetup();
      const current = await keyring.current().catch(report);
      if (!current) return runSetup();
      // Keyed, or whoever reads the database could test guesses at a secret.
      const key = createHmac('sha256', `setup cache ${current.text}`)
        .update(canonicalJson([tenant, environment, git.url, process.platform, process.arch]))
        .digest('base64url');
      return new CachedSetup(context, request, { key, commit: git.baseCommit }).prepare(runSetup);
    },
    forget: (tenant, environmentId) => results.forget(tenant, environmentId).catch(report),
    erasable: results,
    close() {
      clearInterval(timer);
      return settledWithin(sweeping, CLOSE_MS);
    },
  };
}
