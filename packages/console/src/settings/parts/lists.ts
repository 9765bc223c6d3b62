import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReadPage, readAll } from '../../shared/read-all.ts';

export function useList<Name extends string, Item>(
  name: Name,
  read: ReadPage<Name, Item>,
): UseQueryResult<Item[]> {
  return useQuery({ queryKey: ['settings', name], queryFn: () => readAll(name, read) });
}

/** A setting shows elsewhere too, as an endpoint does in a harness's readiness, so everything is read again. */
export function useRefresh(): () => void {
  const queries = useQueryClient();
  return () => void queries.invalidateQueries();
}
