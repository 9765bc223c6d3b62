type Page<Name extends string, Item> = Record<Name, Item[]> & { nextCursor: string | null };

export type ReadPage<Name extends string, Item> = (query: { cursor?: string }) => Promise<Page<Name, Item>>;

export async function readAll<Name extends string, Item>(
  name: Name,
  read: ReadPage<Name, Item>,
): Promise<Item[]> {
  let page = await read({});
  const items = [...page[name]];
  while (page.nextCursor) {
    page = await read({ cursor: page.nextCursor });
    items.push(...page[name]);
  }
  return items;
}
