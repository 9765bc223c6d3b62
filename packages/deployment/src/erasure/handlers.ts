import type { Store } from '@harness-runtime/core';
import { notFound } from '@harness-runtime/core/internal';
import { ProtocolError, validateRequest } from '@harness-runtime/protocol';
import {
  type Erasure,
  DEPLOYMENT_ROUTES as ROUTES,
  TenantIdSchema,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { settledWithin } from '@harness-runtime/util/internal';
import { OPERATOR_TENANT } from '../access/grants.ts';
import { COLLECTIONS } from '../collections.ts';
import { randomId } from '../ids.ts';
import { recorded } from '../operations/audit.ts';
import { recordsOf } from '../records.ts';
import { cannotErase } from './steps.ts';

/** Long enough for most tenants, and too short for a client or a proxy to give up. */
const REPLY_WITHIN_MS = 3000;

/** `caughtUp` resolves once this node has acted on every erasure that it has heard of. */
export function erasureHandlers(store: Store, caughtUp: () => Promise<void>): RouteHandler[] {
  const erasing = recordsOf(store, COLLECTIONS.erasing);
  const records = recordsOf(store, COLLECTIONS.erasures);
  const isUnderWay = async ({ id, tenant }: Erasure): Promise<boolean> =>
    (await erasing.get(tenant))?.erasure.id === id;

  /** Its end is recorded before the tenant is let in again, and is shown only after. */
  async function shown(erasure: Erasure): Promise<Erasure> {
    const { erasedAt, spent: _, ...rest } = erasure;
    return erasedAt && (await isUnderWay(erasure)) ? { ...rest, state: 'erasing' } : erasure;
  }

  async function read(id: string): Promise<Erasure> {
    const erasure = await records.get(id);
    if (!erasure) throw notFound('erasure', id);
    return shown(erasure);
  }

  async function waitAWhileFor(erasure: Erasure): Promise<void> {
    const { promise: ended, resolve } = Promise.withResolvers<void>();
    const look = (): Promise<unknown> =>
      isUnderWay(erasure).then(
        (is) => is || resolve(),
        () => {},
      );
    const unwatch = store.watchDocuments(COLLECTIONS.erasing.name, () => void look());
    void look();
    await settledWithin(ended, REPLY_WITHIN_MS);
    unwatch();
  }

  async function erase({ caller, parameters }: Call): Promise<Erasure> {
    const tenant = validateRequest(TenantIdSchema, parameters.id, 'id');
    if (tenant === OPERATOR_TENANT) {
      const message = `The tenant ${tenant} is the operator's own, and cannot be erased. Delete its conversations instead.`;
      throw new ProtocolError('FORBIDDEN', message);
    }
    if (tenant === caller.tenant) {
      const message = `This key belongs to the tenant ${tenant}, and would be erased with it. Use the operator's key.`;
      throw new ProtocolError('FORBIDDEN', message);
    }
    if (!store.eraseTenant) throw cannotErase();
    const fresh: Erasure = {
      id: randomId('era'),
      tenant,
      state: 'erasing',
      caller: recorded(caller),
      requestedAt: new Date().toISOString(),
    };
    const { erasure } = await erasing.update(tenant, (first) => first ?? { erasure: fresh });
    await records.update(erasure.id, (saved) => saved ?? erasure);
    await caughtUp();
    await waitAWhileFor(erasure);
    return read(erasure.id);
  }

  async function list({ query }: Call): Promise<unknown> {
    const { values, nextCursor } = await records.page(validateRequest(ROUTES.listErasures.query, query));
    const erasures: Erasure[] = [];
    for (const erasure of values) erasures.push(await shown(erasure));
    return { erasures, nextCursor };
  }

  return [
    { route: ROUTES.eraseTenant, handle: erase },
    { route: ROUTES.getErasure, handle: ({ parameters: { id = '' } }) => read(id) },
    { route: ROUTES.listErasures, handle: list },
  ];
}
