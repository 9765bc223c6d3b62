import type { Logger, Store } from '@harness-runtime/core';
import type { Observer } from '@harness-runtime/core/internal';
import type { RouteHandler } from '@harness-runtime/server';
import type { Erasable } from '../erasure/steps.ts';
import { contend, type Lease } from '../leadership.ts';
import type { WebhookOptions } from '../options.ts';
import type { AttemptOutcome } from './attempt.ts';
import { webhookHandlers } from './handlers.ts';
import { Outbox, outboxDocuments } from './outbox.ts';

interface Parts extends WebhookOptions {
  store: Store;
  logger?: Logger | undefined;
  /** How long a node that was sending may be silent before another takes over; 15 seconds by default. */
  leaseMs?: number | undefined;
  onAttempt?: ((outcome: AttemptOutcome) => void) | undefined;
}

interface Webhooks {
  observer: Observer;
  handlers: RouteHandler[];
  erasable: Erasable;
  /** True on one node at a time. */
  isSending(): boolean;
  /** Call it before the store closes. What is owed, even for later events, stays in the store for the next server. */
  close(): Promise<void>;
}

const RETRY_DELAYS_MS = [5, 30, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000].map(
  (seconds) => seconds * 1000,
);

export function createWebhooks({
  store,
  logger,
  allowPrivateTargets = false,
  retryDelaysMs = RETRY_DELAYS_MS,
  timeoutMs = 15_000,
  leaseMs = 15_000,
  onAttempt,
}: Parts): Webhooks {
  const delivery = { store, logger, allowPrivateTargets, retryDelaysMs, timeoutMs, onAttempt };
  let sending: { outbox: Outbox; lease: Lease } | undefined;
  const close = contend({
    store,
    logger,
    name: 'webhooks',
    leaseMs,
    lead(lease) {
      const outbox = new Outbox({ ...delivery, lease });
      sending = { outbox, lease };
      return () => outbox.stop();
    },
  });
  // A commit cannot wait to ask who has webhooks, and the notification of one that another node made may come too late.
  const mayHaveWebhook = (tenant: string): boolean =>
    store.cluster !== undefined || sending?.outbox.mayHaveWebhook(tenant) !== false;
  return {
    observer: { documentsFor: (commit) => (mayHaveWebhook(commit.tenant) ? outboxDocuments(commit) : []) },
    handlers: webhookHandlers(store, allowPrivateTargets),
    erasable: { clear: async (tenant) => sending?.outbox.forget(tenant) },
    isSending: () => sending?.lease.isOver() === false,
    close,
  };
}
