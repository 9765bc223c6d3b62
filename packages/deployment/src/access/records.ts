import type { Store } from '@harness-runtime/core';
import { SYSTEM_TENANT } from '@harness-runtime/core/store';
import { type Json, type PageQuery, ProtocolError } from '@harness-runtime/protocol';

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;

/** One collection of the documents that belong to the whole deployment. */
export interface Records<Value> {
  get(id: string): Promise<Value | undefined>;
  save(id: string, value: Value): Promise<void>;
  remove(id: string): Promise<boolean>;
  page(query: PageQuery): Promise<{ values: Value[]; nextCursor: string | null }>;
  all(): AsyncIterable<Value>;
}

export function recordsOf<Value>(store: Store, collection: string): Records<Value> {
  const records: Records<Value> = {
    get: async (id) => (await store.getDocument(SYSTEM_TENANT, { collection, id })) as Value | undefined,
    save: (id, value) => store.saveDocument(SYSTEM_TENANT, { collection, id }, value as Json),
    remove: (id) => store.deleteDocument(SYSTEM_TENANT, { collection, id }),
    async page({ cursor, limit = DEFAULT_PAGE_SIZE }) {
      const query = { cursor, limit: Math.min(limit, MAX_PAGE_SIZE) };
      const { values, nextCursor } = await store.listDocuments(SYSTEM_TENANT, collection, query);
      return { values: values as Value[], nextCursor };
    },
    async *all() {
      let cursor: string | undefined;
      do {
        const { values, nextCursor } = await records.page({ cursor, limit: MAX_PAGE_SIZE });
        yield* values;
        cursor = nextCursor ?? undefined;
      } while (cursor);
    },
  };
  return records;
}

/** Worded as the core words it, so that a record out of reach cannot be told from one that does not exist. */
export function notFound(what: string, id: string): ProtocolError {
  return new ProtocolError(
    'NOT_FOUND',
    `There is no ${what} with the id ${JSON.stringify(id.slice(0, 128))}.`,
  );
}
