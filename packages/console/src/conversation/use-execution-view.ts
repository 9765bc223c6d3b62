import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';
import { useClient } from '../shared/index.ts';
import { type ExecutionViewState, Follower } from './follower.ts';

type Views = ReadonlyMap<string, ExecutionViewState>;

/** Follows one execution. Each use reads the log for itself, so pass the view down. */
export function useExecutionView(executionId: string): ExecutionViewState {
  const client = useClient();
  const follower = useMemo(() => new Follower(client, executionId), [client, executionId]);
  const view = useSyncExternalStore(follower.subscribe, () => follower.view);
  useInboxRefresh(view);
  return view;
}

/**
 * The views of a conversation's turns, by id. Logs are read one after another, the last wanted first, so that a long
 * conversation takes no more connections than a short one.
 */
export function useExecutionViews(wanted: (known: Views) => string[]): Views {
  const client = useClient();
  const followed = useRef(new Map<string, { follower: Follower; stop(): void }>()).current;
  const [views, setViews] = useState(() => new Map<string, ExecutionViewState>());

  useEffect(() => {
    if ([...followed.values()].some(({ follower }) => follower.view.status === 'loading')) return;
    const id = wanted(views).findLast((each) => !followed.has(each));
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
  useInboxRefresh([...views.values()].find(({ pendingActions }) => pendingActions.length > 0));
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
