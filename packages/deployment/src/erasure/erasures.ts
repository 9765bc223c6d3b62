import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger, Store } from '@harness-runtime/core';
import type { ConversationEraser } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Erasure } from '@harness-runtime/protocol/deployment';
import type { RouteHandler } from '@harness-runtime/server';
import { settledWithin } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../collections.ts';
import { follow } from '../follow.ts';
import { contend } from '../leadership.ts';
import { recordsOf } from '../records.ts';
import type { TenantGate } from './gate.ts';
import { erasureHandlers } from './handlers.ts';
import { joinRounds } from './rounds.ts';
import { type Erasable, runSteps } from './steps.ts';

const LEASE_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 60_000;
const CLOSE_MS = 1000;

interface ErasuresOptions {
  store: Store;
  logger: Logger | undefined;
  nodeId: string | undefined;
  gate: TenantGate;
  parts: readonly Erasable[];
}

interface Erasures {
  handlers: RouteHandler[];
  /** Lets erasures go on. Until then their tenants are only kept out. */
  start(conversations: ConversationEraser): void;
  close(): Promise<void>;
}

/** Closes the gate to each tenant that is being erased, and has one node at a time work on it until it is done. */
export async function openErasures(options: ErasuresOptions): Promise<Erasures> {
  const { store, logger, nodeId, gate, parts } = options;
  const erasing = recordsOf(store, COLLECTIONS.erasing);
  const records = recordsOf(store, COLLECTIONS.erasures);
  const started = Promise.withResolvers<ConversationEraser>();
  const underWay = new Map<string, { id: string; resign(): Promise<void> }>();
  const rounds = joinRounds({
    store,
    logger,
    nodeId,
    async perform(tenant, step) {
      await gate.drained(tenant);
      if (step === 'clear') for (const part of parts) await part.clear?.(tenant);
    },
  });

  async function attempt(erasure: Erasure, signal: AbortSignal): Promise<void> {
    const { id, tenant } = erasure;
    const conversations = await started.promise;
    // The last leader may have finished, and the id may be another customer's by now.
    if ((await erasing.get(tenant))?.erasure.id !== id) return;
    const spent = await runSteps({ store, conversations, parts, rounds }, erasure, signal);
    signal.throwIfAborted();
    await records.save(id, { ...erasure, state: 'erased', erasedAt: new Date().toISOString(), spent });
    await erasing.update(tenant, (saved) => (saved?.erasure.id === id ? undefined : saved));
    logger?.info({ tenant, erasureId: id }, 'tenant erased');
  }

  async function persist(erasure: Erasure, signal: AbortSignal): Promise<void> {
    for (let wait = FIRST_RETRY_MS; !signal.aborted; wait = Math.min(2 * wait, LAST_RETRY_MS)) {
      try {
        return await attempt(erasure, signal);
      } catch (err) {
        if (signal.aborted) return;
        logger?.error({ err, tenant: erasure.tenant, erasureId: erasure.id }, 'could not finish an erasure');
        // Any other error's text may name one of the tenant's files.
        const problem = err instanceof ProtocolError ? err.message : "A step failed. See the server's log.";
        await records
          .update(erasure.id, (saved) => (saved?.state === 'erased' ? saved : { ...erasure, problem }))
          .catch(() => {});
      }
      await sleep(wait, undefined, { signal, ref: false }).catch(() => {});
    }
  }

  function begin(erasure: Erasure): void {
    const { id, tenant } = erasure;
    gate.close(tenant);
    const resign = contend({
      store,
      logger,
      name: `erasure/${id}`,
      leaseMs: LEASE_MS,
      lead({ ended }) {
        const work = persist(erasure, ended);
        return () => settledWithin(work, CLOSE_MS);
      },
    });
    underWay.set(tenant, { id, resign });
  }

  const mirror = follow({
    store,
    logger,
    collection: COLLECTIONS.erasing,
    idOf: ({ erasure }) => erasure.tenant,
    known: () => underWay.keys(),
    apply(tenant, saved) {
      const known = underWay.get(tenant);
      if (known?.id !== saved?.erasure.id) {
        void known?.resign();
        underWay.delete(tenant);
        gate.open(tenant);
        if (saved) begin(saved.erasure);
      }
      rounds.answer(tenant, saved?.round);
    },
  });

  async function close(): Promise<void> {
    await mirror.stop();
    rounds.close();
    await Promise.all([...underWay.values()].map(({ resign }) => resign()));
  }

  await mirror.refresh().catch(async (error) => {
    await close();
    throw error;
  });
  return { handlers: erasureHandlers(store, mirror.caughtUp), start: started.resolve, close };
}
