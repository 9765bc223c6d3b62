import { z } from 'zod';
import { CountSchema, IdSchema, TimeSchema } from '../common.ts';
import { nextCursor, PageQuerySchema } from '../pages.ts';
import type { Route } from '../routes.ts';
import { TenantIdSchema } from './access-schemas.ts';
import { caller } from './operations-schemas.ts';

const ErasureSchema = z
  .object({
    id: IdSchema.describe('An opaque id.'),
    tenant: TenantIdSchema.describe('The tenant that is erased.'),
    state: z
      .enum(['erasing', 'erased'])
      .describe("Once it is `erased`, nothing is left and the tenant's id can be used again."),
    caller: caller.describe('Who asked for it.'),
    requestedAt: TimeSchema.describe('When it was accepted.'),
    erasedAt: TimeSchema.optional().describe('When it was done.'),
    problem: z
      .string()
      .optional()
      .describe('Why the last try did not finish. The server tries again by itself.'),
    spent: z
      .object({
        tokens: CountSchema.describe('Input and output tokens.'),
        costUsd: z.number().min(0).describe('The cost of the calls that had a price.'),
      })
      .optional()
      .describe("Once it is done: the sum of the erased usage that counted against the tenant's budget."),
  })
  .meta({ id: 'Erasure', description: 'The erasure of a tenant. It stays as the audit record of that.' });
export type Erasure = z.infer<typeof ErasureSchema>;

const ErasurePageSchema = z
  .object({ erasures: z.array(ErasureSchema).describe('The items of this page, newest first.'), nextCursor })
  .meta({ id: 'ErasurePage', description: 'A page of erasures.' });

export const ERASURE_ROUTES = {
  eraseTenant: {
    method: 'POST',
    path: '/v1/tenants/{id}:erase',
    tag: 'Access',
    summary: 'Erase a tenant',
    description:
      "Removes all that it has, and cannot be undone. The tenant can do nothing from now on. The reply waits three seconds at most, so read the erasure until its `state` is `erased`. A repeat meanwhile gives the same erasure. The tenant `default` and the caller's own are refused.",
    admin: true,
    status: 202,
    reply: ErasureSchema,
    errors: ['CAPABILITY_UNSUPPORTED'],
  },
  listErasures: {
    method: 'GET',
    path: '/v1/erasures',
    tag: 'Access',
    summary: 'List erasures',
    description: 'Gives every erasure of a tenant, done or under way, newest first.',
    admin: true,
    query: PageQuerySchema,
    status: 200,
    reply: ErasurePageSchema,
  },
  getErasure: {
    method: 'GET',
    path: '/v1/erasures/{id}',
    tag: 'Access',
    summary: 'Get an erasure',
    description: 'Says whether it is done, and what holds it up if anything does.',
    admin: true,
    status: 200,
    reply: ErasureSchema,
    errors: ['NOT_FOUND'],
  },
} as const satisfies Record<string, Route>;
