import type { ACCESS_ROUTES } from '../../src/deployment/access.ts';
import type { Example } from '../examples.ts';

const key = {
  id: 'key_5e8b17',
  tenant: 'acme',
  name: 'backend',
  admin: false,
  createdAt: '2026-12-25T09:30:00.000Z',
};
const settings = {
  limits: { concurrency: 4, maxQueued: 100, requestsPerMinute: 600 },
  budget: { maxCostUsd: 50, period: 'month' },
};
const tenant = { id: 'acme', ...settings };

export const ACCESS_EXAMPLES: Record<keyof typeof ACCESS_ROUTES, Example> = {
  createKey: { body: { tenant: 'acme', name: 'backend' }, reply: { ...key, secret: 'hrk_example' } },
  listKeys: { reply: { keys: [key], nextCursor: null } },
  revokeKey: {},
  saveTenant: { body: settings, reply: tenant },
  updateTenant: { body: { limits: { concurrency: 4 } }, reply: tenant },
  listTenants: { reply: { tenants: [tenant], nextCursor: null } },
  getTenant: { reply: tenant },
  deleteTenant: {},
  createToken: {
    body: { scopes: ['read', 'respond'], ttlSeconds: 900 },
    reply: {
      id: 'tok_2c6d90',
      token: 'hrt_example',
      conversationId: 'conv_7d1f0c',
      scopes: ['read', 'respond'],
      expiresAt: '2026-12-25T09:45:00.000Z',
    },
  },
};
