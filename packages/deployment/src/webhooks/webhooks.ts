import { setMaxListeners } from 'node:events';
import type { Logger, Observer, Store } from '@harness-runtime/core';
import type { RouteHandler } from '@harness-runtime/server';
import type { AttemptOutcome, DeliveryOptions } from './attempt.ts';
import { webhookHandlers } from './handlers.ts';
import { Outbox } from './outbox.ts';

export interface WebhooksOptions {
  store: Store;
  logger?: Logger | undefined;
  /** Lets every tenant aim a webhook at loopback and at the server's own network. */
  allowPrivateTargets?: boolean | undefined;
  /** The wait before each retry. By default there are nine, over about two days. */
  retryDelaysMs?: readonly number[] | undefined;
  /** How long a receiver has to answer; 15 seconds by default. */
  timeoutMs?: number | undefined;
  onAttempt?: ((outcome: AttemptOutcome) => void) | undefined;
}

export interface Webhooks {
  observer: Observer;
  handlers: RouteHandler[];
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
  onAttempt,
}: WebhooksOptions): Webhooks {
  const closing = new AbortController();
  const closed = closing.signal;
  setMaxListeners(0, closed);
  const options: DeliveryOptions = {
    store,
    logger,
    allowPrivateTargets,
    retryDelaysMs,
    timeoutMs,
    onAttempt,
    closed,
  };
  const outbox = new Outbox(options);
  return {
    observer: outbox,
    handlers: webhookHandlers(outbox, options),
    async close() {
      closing.abort();
      await outbox.stop();
    },
  };
}
