import type { Logger, Store } from '@harness-runtime/core';
import type { WebhookDelivery } from '@harness-runtime/protocol/deployment';
import type { Records } from '../records.ts';
import { withoutText, withText } from './payload.ts';
import { type PostOptions, post } from './post.ts';
import { deliveriesOf, type WebhookOwner, webhooksOf } from './records.ts';

export type AttemptOutcome = 'delivered' | 'failed' | 'abandoned';

export interface DeliveryOptions extends PostOptions {
  store: Store;
  logger: Logger | undefined;
  retryDelaysMs: readonly number[];
  onAttempt: ((outcome: AttemptOutcome) => void) | undefined;
}

const ABANDONED_KEPT = 100;
/** A wait grows by up to this share, so that what failed together is not retried together. */
const JITTER = 0.2;

export const dueTimeOf = ({ nextAttemptAt }: WebhookDelivery): number =>
  nextAttemptAt ? Date.parse(nextAttemptAt) : 0;

/** Posts a delivery if it is still owed and due, and records how that went. Gives the time of its next attempt. */
export async function attempt(
  owner: WebhookOwner,
  deliveryId: string,
  options: DeliveryOptions,
): Promise<number | undefined> {
  const { store, logger, retryDelaysMs, onAttempt, lease } = options;
  const { pending, abandoned, successes, failures } = deliveriesOf(store, owner);
  const delivery = await pending.get(deliveryId);
  const webhook = await webhooksOf(store, owner.tenant).get(owner.id);
  if (!delivery || !webhook || lease.isOver()) return undefined;
  if (dueTimeOf(delivery) > Date.now()) return dueTimeOf(delivery);

  const payload = await withText(store, owner.tenant, delivery);
  const failure = await post(webhook, { ...delivery, payload }, options);
  if (!failure) {
    onAttempt?.('delivered');
    await Promise.all([
      successes.save(owner.id, { time: new Date().toISOString() }),
      pending.remove(deliveryId),
    ]);
    return undefined;
  }
  // A shutdown or a lost lease is not the receiver's fault, and uses up no retry.
  if (lease.isOver()) return undefined;

  const { attempts } = delivery;
  const failed = {
    id: deliveryId,
    payload: withoutText(payload),
    attempts: attempts + 1,
    lastFailure: failure,
  };
  const delay = retryDelaysMs[attempts];
  onAttempt?.(delay === undefined ? 'abandoned' : 'failed');
  await failures.save(owner.id, { failure });
  if (delay !== undefined) {
    const due = Date.now() + Math.round(delay * (1 + JITTER * Math.random()));
    await pending.save(deliveryId, { ...failed, nextAttemptAt: new Date(due).toISOString() });
    return due;
  }
  const fields = { tenant: owner.tenant, webhookId: owner.id, eventId: deliveryId, reason: failure.message };
  logger?.info(fields, 'gave up a webhook delivery');
  await abandoned.save(deliveryId, failed);
  await trim(abandoned);
  await pending.remove(deliveryId);
  return undefined;
}

async function trim(abandoned: Records<WebhookDelivery>): Promise<void> {
  const { nextCursor } = await abandoned.page({ limit: ABANDONED_KEPT });
  if (!nextCursor) return;
  const { values } = await abandoned.page({ cursor: nextCursor });
  await Promise.all(values.map(({ id }) => abandoned.remove(id)));
}
