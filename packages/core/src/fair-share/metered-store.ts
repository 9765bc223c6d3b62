import type { PageQuery } from '@harness-runtime/protocol';
import { override } from '../override.ts';
import { type Paged, type Store, SYSTEM_TENANT } from '../store/store.ts';
import { costOf, costOfText } from './cost.ts';
import type { LoopShare, TenantShare } from './loop-share.ts';

/** A call costs this much whatever it moves, so that a long series of small ones rests too. */
const CALL_MS = 0.05;
/** How many are read in one step while another tenant is active. */
const RECORDS_PER_STEP = 100;
const EVENTS_PER_STEP = 250;
/** A page stops growing at about 8 MiB of text, or 64,000 JSON values. */
const PAGE_MS = costOfText(8 * 2 ** 20);

const GIVING_A_RECORD = [
  'createConversation',
  'findConversation',
  'getConversation',
  'createExecution',
  'findExecution',
  'getExecution',
  'getAction',
  'getDocument',
  'updateDocument',
] as const;
/** With the field of the page that has the records. The query is the last argument of each. */
const GIVING_A_PAGE = {
  listConversations: 'conversations',
  listExecutions: 'executions',
  listActions: 'actions',
  listArtifacts: 'artifacts',
  listDocuments: 'values',
} as const;

type Method = (tenant: string, ...rest: unknown[]) => Promise<unknown>;
type Page = Record<string, unknown> & { nextCursor: string | null };

/**
 * The store, with what a tenant reads or saves charged to its share of the event loop. It only ever delays an answer,
 * so writes keep their order. It never waits for credit, since turns, kills and every tenant's webhooks read through it.
 * An agent's output is not charged, since no request can make it wait.
 */
export function metered(store: Store, shares: LoopShare): Store {
  const methodOf = (name: keyof Store): Method => (store[name] as Method).bind(store);

  async function charged<Result>(tenant: string, work: Promise<Result>, saved?: unknown): Promise<Result> {
    const result = await work;
    if (tenant !== SYSTEM_TENANT) await shares.of(tenant).spend(CALL_MS + costOf(saved ?? result));
    return result;
  }

  const records = GIVING_A_RECORD.map((name): [string, Method] => {
    const call = methodOf(name);
    return [name, (tenant, ...rest) => charged(tenant, call(tenant, ...rest))];
  });
  const pages = Object.entries(GIVING_A_PAGE).map(([name, field]): [string, Method] => {
    const call = methodOf(name as keyof Store);
    const list: Method = (tenant, ...rest) => {
      const read = (query: PageQuery) => call(tenant, ...rest.slice(0, -1), query) as Promise<Page>;
      const share = tenant === SYSTEM_TENANT ? undefined : shares.of(tenant);
      return readInSteps(read, rest.at(-1) as Paged<PageQuery>, field, share);
    };
    return [name, list];
  });

  return override(store, {
    ...Object.fromEntries([...records, ...pages]),
    saveDocument: (tenant, place, value, fence) =>
      charged(tenant, store.saveDocument(tenant, place, value, fence), value),
    readEvents(tenant, id, after, limit) {
      const count = shares.of(tenant).isContended() ? Math.min(limit, EVENTS_PER_STEP) : limit;
      return charged(tenant, store.readEvents(tenant, id, after, count));
    },
  });
}

async function readInSteps(
  read: (query: PageQuery) => Promise<Page>,
  query: Paged<PageQuery>,
  field: string,
  share: TenantShare | undefined,
): Promise<Page> {
  const records: unknown[] = [];
  let { cursor } = query;
  for (let spentMs = 0; ; ) {
    const limit = Math.min(
      query.limit - records.length,
      share?.isContended() ? RECORDS_PER_STEP : query.limit,
    );
    const { [field]: found, nextCursor } = await read({ ...query, cursor, limit });
    records.push(...(found as unknown[]));
    const costMs = costOf(found);
    spentMs += costMs;
    if (nextCursor === null || records.length >= query.limit || spentMs >= PAGE_MS) {
      await share?.spend(CALL_MS + costMs);
      return { [field]: records, nextCursor };
    }
    await share?.spendGathering(CALL_MS + costMs);
    cursor = nextCursor;
  }
}
