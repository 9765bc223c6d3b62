import type { Store } from '@harness-runtime/core';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, SYSTEM_TENANT } from '@harness-runtime/core/internal';
import type { Json, PageQuery } from '@harness-runtime/protocol';

/** One collection of one tenant's documents. Lists are newest first. */
export interface Records<Value> {
  get(id: string): Promise<Value | undefined>;
  save(id: string, value: Value): Promise<void>;
  /** With no other write between, on any node. `change` keeps to the rules of `Store.updateDocument`. */
  update<Next extends Value | undefined>(
    id: string,
    change: (current: Value | undefined) => Next,
  ): Promise<Next>;
  remove(id: string): Promise<boolean>;
  page(query: PageQuery): Promise<{ values: Value[]; nextCursor: string | null }>;
  pages(limit: number): AsyncIterable<Value[]>;
  all(): AsyncIterable<Value>;
}

/** With no tenant, those that belong to the whole deployment. */
export function recordsOf<Value>(store: Store, collection: string, tenant = SYSTEM_TENANT): Records<Value> {
  const records: Records<Value> = {
    get: async (id) => (await store.getDocument(tenant, { collection, id })) as Value | undefined,
    save: (id, value) => store.saveDocument(tenant, { collection, id }, value as Json),
    update: (id, change) => store.updateDocument(tenant, { collection, id }, change as never) as never,
    remove: (id) => store.deleteDocument(tenant, { collection, id }),
    async page({ cursor, limit = DEFAULT_PAGE_SIZE }) {
      const query = { cursor, limit: Math.min(limit, MAX_PAGE_SIZE) };
      const { values, nextCursor } = await store.listDocuments(tenant, collection, query);
      return { values: values as Value[], nextCursor };
    },
    async *pages(limit) {
      let cursor: string | undefined;
      do {
        const { values, nextCursor } = await records.page({ cursor, limit });
        yield values;
        cursor = nextCursor ?? undefined;
      } while (cursor);
    },
    async *all() {
      for await (const page of records.pages(MAX_PAGE_SIZE)) yield* page;
    },
  };
  return records;
}
