import type { Route } from '../routes.ts';
import { AuditPageSchema, AuditQuerySchema, ServerReadinessSchema } from './operations-schemas.ts';

export type { AuditPage, AuditQuery, AuditRecord, ServerReadiness } from './operations-schemas.ts';

export const OPERATIONS_ROUTES = {
  getReadiness: {
    method: 'GET',
    path: '/readyz',
    tag: 'Operations',
    summary: 'Check that the server takes work',
    description:
      'Needs no credentials. It is 503 while the server starts or stops, which `details.phase` tells, and while its store does not answer.',
    public: true,
    status: 200,
    reply: ServerReadinessSchema,
    errors: ['STORE_UNAVAILABLE'],
  },
  getMetrics: {
    method: 'GET',
    path: '/metrics',
    tag: 'Operations',
    summary: 'Get metrics for Prometheus',
    description: 'Gives the metrics of this process, over all tenants, in the Prometheus text format.',
    admin: true,
    status: 200,
    download: { mediaType: 'text/plain' },
  },
  listAuditRecords: {
    method: 'GET',
    path: '/v1/audit',
    tag: 'Operations',
    summary: 'List who answered each action',
    description: "Gives the records of the caller's tenant, newest first. They outlive their conversations.",
    query: AuditQuerySchema,
    status: 200,
    reply: AuditPageSchema,
  },
} as const satisfies Record<string, Route>;
