import type { Files, Profiles, Store } from '@harness-runtime/core';
import type { RouteHandler } from '@harness-runtime/server';
import { createFiles } from './files/index.ts';
import { createProfiles } from './profiles/profiles.ts';

export type DeploymentOptions = Parameters<typeof createFiles>[0] & { store: Store };

export interface Deployment {
  files: Files;
  profiles: Profiles;
  handlers: RouteHandler[];
}

/**
 * Files, workspaces and profiles for one runtime, and the routes that serve them.
 *
 * @example
 * const { files, profiles, handlers } = createDeployment({ dataDir, host, store });
 * const app = createApp(createRuntime({ providers, host, store, files, profiles }), { handlers });
 */
export function createDeployment({ store, ...options }: DeploymentOptions): Deployment {
  const { files, handlers: fileHandlers } = createFiles(options);
  const { profiles, handlers: profileHandlers } = createProfiles(store);
  return { files, profiles, handlers: [...fileHandlers, ...profileHandlers] };
}
