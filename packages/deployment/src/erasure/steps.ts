import type { Store } from '@harness-runtime/core';
import type { ConversationEraser } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { Erasure } from '@harness-runtime/protocol/deployment';
import { settledWithin } from '@harness-runtime/util/internal';
import { COLLECTIONS } from '../collections.ts';
import { keepSpending } from '../ledger/erased-spending.ts';
import { recordsOf } from '../records.ts';
import type { Rounds } from './rounds.ts';
import { sharedDocumentsOf } from './shared-documents.ts';

const SWEEP_AGAIN_MS = 1000;

/** A part of the deployment that keeps something of a tenant beside the store's records. Both methods may be repeated. */
export interface Erasable {
  /** Removes what all nodes share. One node calls it, once the tenant has no request and no conversation left. */
  erase?(tenant: string): Promise<void>;
  /** Removes this node's own copies, and waits for what it is still writing for the tenant. Every node calls it. */
  clear?(tenant: string): Promise<void>;
}

export interface StepOptions {
  store: Store;
  conversations: ConversationEraser;
  parts: readonly Erasable[];
  rounds: Rounds;
}

/**
 * All of an erasure, from the start. Every step finds out for itself what is left, so after a crash or a failure it is
 * simply run again. Gives what the tenant had spent.
 */
export async function runSteps(
  { store, conversations, parts, rounds }: StepOptions,
  { id, tenant }: Erasure,
  signal: AbortSignal,
): Promise<Erasure['spent']> {
  if (!store.eraseTenant) throw cannotErase();

  /** Webhooks go first, so that nothing is sent of the cancellations. */
  async function endWork(): Promise<void> {
    const webhooks = recordsOf(store, COLLECTIONS.webhooks, tenant);
    for await (const webhook of webhooks.all()) await webhooks.remove(webhook.id);
    await conversations.deleteAll(tenant, signal);
  }

  // A request under way may wait for an execution, and may yet start one. So work is ended until no request is left.
  let isDrained = false;
  const draining = rounds.ask(tenant, 'drain', signal).finally(() => {
    isDrained = true;
  });
  draining.catch(() => {});
  while (!isDrained) {
    await endWork();
    await settledWithin(draining, SWEEP_AGAIN_MS);
    signal.throwIfAborted();
  }
  await draining;
  await endWork();

  const hasNoCopyLeft = await conversations.finish(tenant, signal);
  for (const part of parts) {
    signal.throwIfAborted();
    await part.erase?.(tenant);
  }
  await rounds.ask(tenant, 'clear', signal);
  signal.throwIfAborted();
  const spent = await keepSpending(store, tenant, id);
  await store.eraseTenant(tenant, await sharedDocumentsOf(store, tenant), signal);
  if (hasNoCopyLeft) return spent;
  throw new ProtocolError(
    'PROVIDER_UNAVAILABLE',
    "All is erased here, but a remote provider has not deleted its copy of a conversation. This server's log says which.",
  );
}

export function cannotErase(): ProtocolError {
  return new ProtocolError(
    'CAPABILITY_UNSUPPORTED',
    "This server's store has no `eraseTenant`, so it cannot erase a tenant. Nothing was changed. Add that method to the store, or use SQLite or PostgreSQL.",
  );
}
