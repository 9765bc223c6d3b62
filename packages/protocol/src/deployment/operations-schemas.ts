import { z } from 'zod';
import { IdSchema, TimeSchema } from '../common.ts';
import { nextCursor, PageQuerySchema } from '../pages.ts';

export const ServerReadinessSchema = z
  .object({ status: z.literal('ready').describe('Always `ready`: any other answer is a 503.') })
  .meta({ id: 'ServerReadiness', description: 'The server takes work.' });
export type ServerReadiness = z.infer<typeof ServerReadinessSchema>;

const AuditRecordSchema = z
  .object({
    actionId: IdSchema.describe('The action. It has one record at most.'),
    executionId: IdSchema.describe('The execution that waited for it.'),
    conversationId: IdSchema.describe(
      'The conversation of that execution, which may since have been deleted.',
    ),
    decision: z
      .enum(['approved', 'denied', 'answered', 'withdrawn'])
      .describe(
        '`answered` is for questions, and `denied` covers declining them. `withdrawn` had no answer.',
      ),
    reason: z.string().optional().describe('The reason in the answer, or in `action.withdrawn`.'),
    caller: z
      .object({
        tenant: z.string().describe('The tenant that it acted for.'),
        id: z.string().optional().describe('Its key, token or person, if authentication names one.'),
        admin: z.boolean().describe('Whether it was an admin.'),
      })
      .optional()
      .describe('Who answered, or cancelled the execution. Absent when no request did it, as on a timeout.'),
    time: TimeSchema.describe('When it was decided.'),
  })
  .meta({ id: 'AuditRecord', description: 'How an action ended, and who ended it.' });
export type AuditRecord = z.infer<typeof AuditRecordSchema>;

export const AuditQuerySchema = PageQuerySchema.extend({
  tenant: z.string().min(1).max(256).optional().describe("For an admin: this tenant's, not the caller's."),
  actionId: IdSchema.optional().describe('Only the record of this action.'),
});
export type AuditQuery = z.infer<typeof AuditQuerySchema>;

export const AuditPageSchema = z
  .object({
    records: z.array(AuditRecordSchema).describe('The items of this page, newest first.'),
    nextCursor,
  })
  .meta({ id: 'AuditPage', description: 'A page of audit records.' });
export type AuditPage = z.infer<typeof AuditPageSchema>;

export const KillResultSchema = z
  .object({
    cancelledExecutionIds: z.array(IdSchema).describe('The executions that had not ended, newest first.'),
  })
  .meta({ id: 'KillResult', description: 'What was stopped, beside the processes.' });
