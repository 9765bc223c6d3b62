import { randomUUID } from 'node:crypto';
import type { Store } from '@harness-runtime/core';
import { digest } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../../collections.ts';
import { recordsOf } from '../../records.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
/** So that what is not pinned, and what rests on the machine's own programs, is installed anew in time. */
const MAX_AGE_MS = 7 * DAY_MS;
const MAX_RESULTS = 100;

/** What is known of one result without reading its files. */
export interface Result {
  /** Names its folder and its blob. It begins with the time at which it was begun. */
  id: string;
  environmentId: string;
  /** A keyed digest of the tenant, the environment's content, the repository and the platform. */
  key: string;
  commit: string;
  tree: string;
  /** Absent if its dependencies are of no use at another commit. */
  locks?: string | undefined;
  /** Setup has failed on top of cached dependencies, and passed without them. */
  needsCleanStart?: boolean | undefined;
  git: Record<string, string>;
  pathLengths?: string | undefined;
  clonedMs: number;
  bytes: number;
}

export interface TenantResults {
  tenant: string;
  /** The one that was used last comes first. */
  results: Result[];
  /** Environments that were lately deleted or changed, for a setup that was under way then. */
  forgotten: { environmentId: string; at: number }[];
}

/** Which results there are. Files that it does not name are leftovers, so a crash leaves no half result. */
export interface Catalogue {
  of(tenant: string): Promise<TenantResults>;
  /** Also of results that are too old to use. */
  idsOf(tenant: string): Promise<string[]>;
  all(): AsyncIterable<TenantResults>;
  /** `change` may be asked twice. Then the least recently used go, until the rest fit. Gives the ids of all that went. */
  update(
    tenant: string,
    maxBytes: number,
    change?: (current: TenantResults) => TenantResults,
  ): Promise<string[]>;
}

export function newResultId(): string {
  return `${Date.now()}-${randomUUID()}`;
}

export function ageOf(id: string): number {
  return Date.now() - Number.parseInt(id, 10);
}

export function openCatalogue(store: Store): Catalogue {
  const records = recordsOf(store, COLLECTIONS.setupResults);
  const none = (tenant: string): TenantResults => ({ tenant, results: [], forgotten: [] });
  const isFresh = ({ id }: Result): boolean => ageOf(id) < MAX_AGE_MS;

  function bounded({ tenant, results, forgotten }: TenantResults, maxBytes: number): TenantResults {
    let bytes = 0;
    const fits = (result: Result): boolean => {
      bytes += result.bytes;
      return bytes <= maxBytes;
    };
    return {
      tenant,
      results: results.filter(isFresh).slice(0, MAX_RESULTS).filter(fits),
      forgotten: forgotten.filter(({ at }) => Date.now() - at < DAY_MS).slice(-MAX_RESULTS),
    };
  }

  return {
    all: records.all,
    idsOf: async (tenant) =>
      ((await records.get(digest(tenant))) ?? none(tenant)).results.map(({ id }) => id),
    async of(tenant) {
      const current = (await records.get(digest(tenant))) ?? none(tenant);
      return { ...current, results: current.results.filter(isFresh) };
    },
    async update(tenant, maxBytes, change = (same) => same) {
      let gone: string[] = [];
      await records.update(digest(tenant), (current): TenantResults | undefined => {
        const next = bounded(change(current ?? none(tenant)), maxBytes);
        const ids = (current?.results ?? []).map(({ id }) => id);
        gone = ids.filter((id) => !next.results.some((each) => each.id === id));
        if (next.results.length + next.forgotten.length === 0) return undefined;
        const text = JSON.stringify(next);
        return text === JSON.stringify(current) ? current : JSON.parse(text);
      });
      return gone;
    },
  };
}
