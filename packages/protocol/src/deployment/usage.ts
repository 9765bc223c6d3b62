import type { Route } from '../routes.ts';
import { StorageQuerySchema, StorageReportSchema } from './storage-schemas.ts';
import { UsageQuerySchema, UsageReportSchema } from './usage-schemas.ts';

export const USAGE_ROUTES = {
  getUsage: {
    method: 'GET',
    path: '/v1/usage',
    tag: 'Usage',
    summary: 'Report tokens and cost',
    description:
      'A tenant sees its own use, and an admin that of every tenant. A report of more than 10,000 rows is refused, and never cut short.',
    query: UsageQuerySchema,
    status: 200,
    reply: UsageReportSchema,
    csv: true,
    errors: ['FORBIDDEN'],
  },
  getStorage: {
    method: 'GET',
    path: '/v1/storage',
    tag: 'Usage',
    summary: 'Report storage',
    description:
      'A tenant sees what it keeps and its limit. An admin sees the 1,000 tenants that keep the most.',
    query: StorageQuerySchema,
    status: 200,
    reply: StorageReportSchema,
    errors: ['FORBIDDEN', 'CAPABILITY_UNSUPPORTED'],
  },
} as const satisfies Record<string, Route>;
