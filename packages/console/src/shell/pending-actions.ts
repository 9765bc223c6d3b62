import type { Action } from '@harness-runtime/sdk';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useClient } from '../shared/index.ts';
import { readAll } from '../shared/read-all.ts';

export const POLL_MS = 3000;

/** Oldest first, so that a new one never moves the button that somebody is about to press. */
export function usePendingActions(): UseQueryResult<Action[]> {
  const client = useClient();
  return useQuery({
    queryKey: ['actions', 'inbox'],
    refetchInterval: POLL_MS,
    async queryFn() {
      const all = await readAll<'actions', Action>('actions', (page) =>
        client.listActions({ state: 'pending', limit: 100, ...page }),
      );
      return all.reverse();
    },
  });
}
