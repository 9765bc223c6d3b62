import { z } from 'zod';
import { CountSchema, IdSchema, TimeSchema } from '../common.ts';

const GROUP = '(?:tenant|provider|model|day|source|paidBy|execution|metadata\\.[^,]{1,128})';

const payer = z.enum(['operator', 'tenant']);
const moment = z.union([z.iso.date(), TimeSchema], 'must be a day such as 2026-01-31, or an ISO 8601 time');

export const UsageQuerySchema = z.strictObject({
  groupBy: z
    .string()
    .regex(
      new RegExp(`^${GROUP}(?:,${GROUP}){0,7}$`),
      'must be up to 8 of tenant, provider, model, day, source, paidBy, execution and metadata.<key>, with commas between',
    )
    .optional()
    .describe(
      'Up to 8 of `tenant`, `provider`, `model`, `day`, `source`, `paidBy`, `execution` and `metadata.<key>`, with commas between. Without it, one row holds the totals.',
    ),
  from: moment.optional().describe('Only use at or after this time. A day means its start in UTC.'),
  to: moment.optional().describe('Only use before this time. A day means its start in UTC.'),
  tenant: z.string().min(1).max(256).optional().describe('Only this tenant. Only an admin may name another.'),
  paidBy: payer.optional().describe("Only the use of the operator's keys, or of tenants' own."),
  conversationId: IdSchema.optional().describe('Only this conversation, which may have been deleted.'),
  executionId: IdSchema.optional().describe('Only this execution, which may have been deleted.'),
  format: z.enum(['json', 'csv']).optional().describe('JSON, unless the request has `Accept: text/csv`.'),
});
export type UsageQuery = z.infer<typeof UsageQuerySchema>;

const dollars = z.number().min(0).optional();

const UsageRowSchema = z
  .object({
    tenant: z.string().optional().describe('The id of the tenant.'),
    provider: z.string().optional().describe('The id of the provider.'),
    model: z.string().nullable().optional().describe('The model. Null when a harness did not name it.'),
    day: z.iso.date().optional().describe('The day in UTC on which the calls ended.'),
    source: z
      .string()
      .optional()
      .describe('Who counted: `gateway` as the endpoint stated it, `estimate`, or the `harness` itself.'),
    paidBy: payer.optional().describe("Whose key paid: the operator's, or the tenant's own."),
    execution: z.string().optional().describe('The id of the execution.'),
    metadata: z
      .record(z.string(), z.string().nullable())
      .optional()
      .describe('The value of each key as text. Null when the executions had none.'),
    calls: CountSchema.describe('Model calls that the gateway counted.'),
    inputTokens: CountSchema.describe('Tokens sent to the model, cached ones included.'),
    outputTokens: CountSchema.describe('Tokens that the model wrote, reasoning included.'),
    cacheReadTokens: CountSchema.describe('The input tokens that are known to have been read from a cache.'),
    cacheWriteTokens: CountSchema.describe(
      'The input tokens that are known to have been written to a cache.',
    ),
    estimatedTokens: CountSchema.describe('The input and output tokens of calls whose use was estimated.'),
    harnessTokens: CountSchema.describe('The input and output tokens that a harness counted for itself.'),
    unpricedTokens: CountSchema.describe('The input and output tokens that had no price.'),
    costUsd: dollars.describe('The cost in US dollars. Absent unless all of the use had a price.'),
    pricedCostUsd: dollars.describe('The cost of the part that had a price. Absent when no part had one.'),
  })
  .meta({
    id: 'UsageRow',
    description: 'The use of one group. Of the fields before `calls`, it has those that `groupBy` names.',
  });
export type UsageRow = z.infer<typeof UsageRowSchema>;

export const UsageReportSchema = z
  .object({
    rows: z.array(UsageRowSchema).describe('Every group that has any use, sorted by `groupBy`, ascending.'),
  })
  .meta({ id: 'UsageReport', description: 'Sums from the ledger.' });
export type UsageReport = z.infer<typeof UsageReportSchema>;
