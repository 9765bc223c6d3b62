import type { Action } from '@harness-runtime/sdk';
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useClient } from '../shared/index.ts';

export const POLL_MS = 3000;

/** Oldest first, so that a new one never moves the button that somebody is about to press. */
export function usePendingActions(): UseQueryResult<Action[]> {
  const client = useClient();
  return useQuery({
    queryKey: ['actions', 'inbox'],
    refetchInterval: POLL_MS,
    async queryFn() {
      const all: Action[] = [];
      let cursor: string | undefined;
      do {
        const page = await client.listActions({ state: 'pending', limit: 100, cursor });
        all.push(...page.actions);
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      return all.reverse();
    },
  });
}
