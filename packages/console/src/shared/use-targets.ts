import type { ProviderStatus } from '@harness-runtime/protocol';
import type { Profile } from '@harness-runtime/sdk';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useClient } from './client.ts';
import { readAll } from './read-all.ts';

const RETRY_MS = 5000;

export interface Targets {
  providers: ProviderStatus[];
  profiles: Profile[];
  /** The ids that the caller may name. */
  endpoints: string[];
  features: string[];
}

export const isReady = ({ readiness }: ProviderStatus): boolean =>
  readiness.installed && readiness.authenticated;

/** What can run a task. */
export function useTargets(): UseQueryResult<Targets> {
  const client = useClient();
  return useQuery({
    queryKey: ['profiles', 'with-providers'],
    queryFn: async ({ signal }) => {
      const { providers: manifests, features } = await client.getRuntime({ signal });
      // Two at a time, since a probe can be slow and the transcript needs a connection too.
      const providers: ProviderStatus[] = [];
      const waiting = manifests.entries();
      const probe = async (): Promise<void> => {
        for (const [index, { id }] of waiting) providers[index] = await client.getProvider(id, { signal });
      };
      await Promise.all([probe(), probe()]);

      const profiles = features.includes('profiles')
        ? await readAll<'profiles', Profile>('profiles', (page) => client.listProfiles(page, { signal }))
        : [];
      const page = features.includes('endpoints')
        ? await client.listEndpoints({ limit: 100 }, { signal })
        : undefined;
      const endpoints = [...(page?.endpoints ?? []), ...(page?.shared ?? [])].map(({ id }) => id);
      return { providers, profiles, endpoints, features };
    },
    refetchOnWindowFocus: false,
    refetchInterval: ({ state }) => (state.error ? RETRY_MS : false),
  });
}
