import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger, Store } from '@harness-runtime/core';
import type { Files, Observer, StorageCounts } from '@harness-runtime/core/internal';
import { createKeyedLock } from '@harness-runtime/host/internal';
import { createFairQueue, settledWithin } from '@harness-runtime/util/internal';
import { fileIdsOf } from '../files/input.ts';
import type { TenantLimit } from './limit.ts';

const MEASURES_AT_ONCE = 2;
const EARLIER_AT_ONCE = 100;
const WATCH_CLONE_MS = 250;
const REST_PER_MEASURE = 4;
/** A measure costs a process, which a busy tenant with no limit need not pay at the pace of its executions. */
const REST_WITHOUT_LIMIT_MS = 250;
const CLOSE_MS = 1000;

/** It may read every file's size, so no request but a clone or a fork waits for it. */
export type SizeOf = (tenant: string, conversationId: string) => Promise<number | undefined>;

interface Options {
  files: Files;
  store: Store;
  counts: StorageCounts;
  limit: TenantLimit;
  logger: Logger | undefined;
  sizeOf: SizeOf;
  /** On this node's disk, where a clone is until it is saved. */
  sizeHere: SizeOf;
  countEarlierUploads(tenant: string): Promise<void>;
}

/**
 * Runs work that adds to a conversation's files. `full` aborts once the tenant is past its limit, and `assertFits`
 * measures at once.
 */
export type Growing = <Result>(
  tenant: string,
  id: string,
  work: (full: AbortSignal, assertFits: () => Promise<void>) => Promise<Result>,
) => Promise<Result>;

interface CountedFiles {
  files: Files;
  growing: Growing;
  observer: Observer;
  /** Waits for the tenant's measures that are under way. */
  settled(tenant: string): Promise<void>;
  close(): Promise<void>;
}

/** Measures a conversation's files when it is made, and in the background after each input and each execution. */
export function countConversationFiles(options: Options): CountedFiles {
  const { files, store, counts, limit, logger, sizeOf } = options;
  const inTurn = createFairQueue(MEASURES_AT_ONCE);
  const forkInTurn = createKeyedLock();
  const waiting = new Set<string>();
  /** Each with its tenant. */
  const underWay = new Map<Promise<void>, string | undefined>();
  const closing = new AbortController();
  const closed = closing.signal;

  /** Never nothing, which stands for files that were never measured. */
  const count = async (tenant: string, id: string, measure = sizeOf): Promise<void> =>
    counts.set(tenant, 'files', id, Math.max(1, (await measure(tenant, id)) ?? 0));

  async function recount(tenant: string, id: string): Promise<void> {
    await count(tenant, id);
    // A deletion that came meanwhile found nothing to forget.
    if (!(await store.getConversation(tenant, id))) await counts.forget(id);
  }

  function inBackground(work: Promise<void>, tenant?: string): void {
    const done = work
      .catch(
        (err) => closed.aborted || logger?.error({ err }, 'could not measure the files of a conversation'),
      )
      .then(() => void underWay.delete(done));
    underWay.set(done, tenant);
  }

  function recountSoon(tenant: string, id: string): void {
    if (waiting.has(id) || closed.aborted) return;
    waiting.add(id);
    inBackground(
      inTurn(tenant, async () => {
        if (!waiting.delete(id)) return;
        await recount(tenant, id);
        if ((await limit.limitOf(tenant)) === undefined)
          await sleep(REST_WITHOUT_LIMIT_MS, undefined, { signal: closed });
      }),
      tenant,
    );
  }

  /** The core removes a new conversation's files when this refuses them. */
  async function assertFits(tenant: string): Promise<void> {
    if ((await limit.roomOf(tenant)) < 0) throw await limit.refusal(tenant);
  }

  /** A small repository can unpack to any size, so a clone or a fetch is counted as it grows. */
  async function watchClone(tenant: string, id: string, over: AbortSignal): Promise<void> {
    for (let took = 0; ; ) {
      await sleep(WATCH_CLONE_MS + REST_PER_MEASURE * took, undefined, { signal: over });
      const began = performance.now();
      // A measure that fails is no reason to stop the clone.
      await count(tenant, id, options.sizeHere).catch(() => {});
      await assertFits(tenant);
      took = performance.now() - began;
    }
  }

  async function watching<Result>(
    tenant: string,
    id: string,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const stop = new AbortController();
    const watch = watchClone(tenant, id, stop.signal).catch((error) => stop.abort(error));
    try {
      return await work(stop.signal);
    } finally {
      stop.abort();
      await watch;
    }
  }

  async function countEarlier(): Promise<void> {
    for (let page = await counts.unmeasured(EARLIER_AT_ONCE); page.length > 0; ) {
      for (const { tenant, id } of page) {
        if (closed.aborted) return;
        await options.countEarlierUploads(tenant);
        await inTurn(tenant, () => recount(tenant, id));
      }
      page = await counts.unmeasured(EARLIER_AT_ONCE);
    }
  }

  inBackground(countEarlier());
  const { rewind } = files;
  return {
    files: {
      ...files,
      async createWorkspace(id, workspace, caller, stopped) {
        const git = await watching(caller.tenant, id, (full) =>
          files.createWorkspace(id, workspace, caller, stopped ? AbortSignal.any([full, stopped]) : full),
        );
        await count(caller.tenant, id);
        await assertFits(caller.tenant);
        return git;
      },
      async forkWorkspace(id, source, tenant) {
        const hasLimit = (await limit.limitOf(tenant)) !== undefined;
        // One at a time, so that each meets a count that has the last.
        await forkInTurn(hasLimit ? tenant : id, async () => {
          await limit.admit(tenant);
          await files.forkWorkspace(id, source, tenant);
          await count(tenant, id);
          await assertFits(tenant);
        });
      },
      ...(rewind && {
        rewind: (id, work, tenant) => rewind(id, work, tenant).finally(() => recountSoon(tenant, id)),
      }),
      async acceptInput(tenant, execution, input) {
        const accepted = await files.acceptInput(tenant, execution, input);
        if (fileIdsOf(accepted).length > 0) recountSoon(tenant, execution.conversationId);
        return accepted;
      },
      async removeConversation(id) {
        await files.removeConversation(id);
        await counts.forget(id);
      },
    },
    async growing(tenant, id, work) {
      await limit.admit(tenant);
      const assertFitsNow = (): Promise<void> =>
        count(tenant, id, options.sizeHere).then(() => assertFits(tenant));
      // The next request must not meet a count of files that were refused.
      return watching(tenant, id, (full) => work(full, assertFitsNow)).finally(() =>
        recount(tenant, id).catch(() => recountSoon(tenant, id)),
      );
    },
    observer: {
      committed({ tenant, execution }) {
        if (execution.endedAt) recountSoon(tenant, execution.conversationId);
      },
    },
    async settled(tenant) {
      await Promise.all([...underWay].flatMap(([work, owner]) => (owner === tenant ? work : [])));
    },
    async close() {
      closing.abort();
      await settledWithin(Promise.all(underWay.keys()), CLOSE_MS);
      waiting.clear();
    },
  };
}
