import type { ERASURE_ROUTES } from '../../src/deployment/erasures.ts';
import type { Example } from '../examples.ts';

const erasing = {
  id: 'era_4b09c3',
  tenant: 'acme',
  state: 'erasing',
  caller: { tenant: 'default', id: 'admin', admin: true },
  requestedAt: '2026-12-25T09:30:00.000Z',
};
const erased = {
  ...erasing,
  state: 'erased',
  erasedAt: '2026-12-25T09:30:12.000Z',
  spent: { tokens: 1_840_000, costUsd: 12.4 },
};

export const ERASURE_EXAMPLES: Record<keyof typeof ERASURE_ROUTES, Example> = {
  eraseTenant: { reply: erasing },
  listErasures: { reply: { erasures: [erased], nextCursor: null } },
  getErasure: { reply: erased },
};
