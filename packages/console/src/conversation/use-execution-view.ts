import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';
import { useClient } from '../shared/index.ts';
import { type ExecutionViewState, Follower } from './follower.ts';

/** Follows one execution. Each use reads the log for itself, so pass the view down. */
export function useExecutionView(executionId: string): ExecutionViewState {
  const client = useClient();
  const follower = useMemo(() => new Follower(client, executionId), [client, executionId]);
  const view = useSyncExternalStore(follower.subscribe, () => follower.view);
  useInboxRefresh(view);
  return view;
}

/**
 * The views of a conversation's turns, by id. Logs are read one after another, newest first, so that a long
 * conversation takes no more connections than a short one.
 */
export function useExecutionViews(idsOldestFirst: string[]): Map<string, ExecutionViewState> {
  const client = useClient();
  const followed = useRef(new Map<string, { follower: Follower; stop(): void }>()).current;
  const [views, setViews] = useState(() => new Map<string, ExecutionViewState>());

  useEffect(() => {
    if ([...followed.values()].some(({ follower }) => follower.view.status === 'loading')) return;
    const id = idsOldestFirst.findLast((each) => !followed.has(each));
    if (id === undefined) return;
    const follower = new Follower(client, id);
    const stop = follower.subscribe(() => setViews((before) => new Map(before).set(id, follower.view)));
    followed.set(id, { follower, stop });
  });
  useEffect(
    () => () => {
      for (const { stop } of followed.values()) stop();
      followed.clear();
    },
    [followed],
  );
  useInboxRefresh(views.get(idsOldestFirst.at(-1) ?? ''));
  return views;
}

function useInboxRefresh(view: ExecutionViewState | undefined): void {
  const queries = useQueryClient();
  const pending = view?.pendingActions.length ?? 0;
  useEffect(() => {
    if (pending === 0) return;
    const refresh = (): void => void queries.invalidateQueries({ queryKey: ['actions'] });
    refresh();
    return refresh;
  }, [queries, pending]);
}
