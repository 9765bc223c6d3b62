import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';

type Page<Name extends string, Item> = Record<Name, Item[]> & { nextCursor: string | null };

type Read<Name extends string, Item> = (query: { cursor?: string }) => Promise<Page<Name, Item>>;

export async function readAll<Name extends string, Item>(
  name: Name,
  read: Read<Name, Item>,
): Promise<Item[]> {
  let page = await read({});
  const items = [...page[name]];
  while (page.nextCursor) {
    page = await read({ cursor: page.nextCursor });
    items.push(...page[name]);
  }
  return items;
}

export function useList<Name extends string, Item>(
  name: Name,
  read: Read<Name, Item>,
): UseQueryResult<Item[]> {
  return useQuery({ queryKey: ['settings', name], queryFn: () => readAll(name, read) });
}

/** A setting shows elsewhere too, as an endpoint does in a harness's readiness, so everything is read again. */
export function useRefresh(): () => void {
  const queries = useQueryClient();
  return () => void queries.invalidateQueries();
}

export function when(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
