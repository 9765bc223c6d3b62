/** A page stops growing at about 8 MiB of text, or 64,000 JSON values. */
const PAGE_MS = 32;

type Page<Field extends string, Item> = Record<Field, Item[]> & { nextCursor: string | null };

/** A reader may stop a page short, to keep its step short. This reads on until the page is full, or large. */
export async function fillPage<
  Field extends string,
  Query extends { limit: number; cursor?: string | undefined },
  Item,
>(
  field: Field,
  query: Query,
  read: (query: Query) => Promise<Page<Field, Item>>,
  { costOf }: { costOf(value: unknown): number },
): Promise<Page<Field, Item>> {
  const records: Item[] = [];
  let costMs = 0;
  for (let page = await read(query); ; ) {
    records.push(...page[field]);
    const limit = query.limit - records.length;
    if (page.nextCursor !== null && limit > 0) costMs += costOf(page[field]);
    if (page.nextCursor === null || limit <= 0 || costMs >= PAGE_MS) return { ...page, [field]: records };
    page = await read({ ...query, cursor: page.nextCursor, limit });
  }
}
