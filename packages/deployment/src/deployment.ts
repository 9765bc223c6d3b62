import type { Files, Profiles, Store } from '@harness-runtime/core';
import type { Endpoint } from '@harness-runtime/server';
import { createFiles } from './files/index.ts';
import { createProfiles } from './profiles/profiles.ts';

export type DeploymentOptions = Parameters<typeof createFiles>[0] & { store: Store };

export interface Deployment {
  files: Files;
  profiles: Profiles;
  endpoints: Endpoint[];
}

/**
 * Files, workspaces and profiles for one runtime, and the routes that serve them.
 *
 * @example
 * const { files, profiles, endpoints } = createDeployment({ dataDir, host, store });
 * const app = createApp(createRuntime({ providers, host, store, files, profiles }), { endpoints });
 */
export function createDeployment({ store, ...options }: DeploymentOptions): Deployment {
  const { files, endpoints: fileEndpoints } = createFiles(options);
  const { profiles, endpoints: profileEndpoints } = createProfiles(store);
  return { files, profiles, endpoints: [...fileEndpoints, ...profileEndpoints] };
}
