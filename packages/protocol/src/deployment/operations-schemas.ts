import { z } from 'zod';
import { CountSchema, IdSchema, TimeSchema } from '../common.ts';
import { nextCursor, PageQuerySchema } from '../pages.ts';

export const ServerReadinessSchema = z
  .object({ status: z.literal('ready').describe('Always `ready`: any other answer is a 503.') })
  .meta({ id: 'ServerReadiness', description: 'The server takes work.' });
export type ServerReadiness = z.infer<typeof ServerReadinessSchema>;

export const caller = z
  .object({
    tenant: z.string().describe('The tenant that it acted for.'),
    id: z.string().optional().describe('Its key, token or person, if authentication names one.'),
    admin: z.boolean().describe('Whether it was an admin.'),
  })
  .optional();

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
        "`answered` is for questions and for the application's tools, and `denied` covers declining a question. `withdrawn` had no answer.",
      ),
    reason: z.string().optional().describe('The reason in the answer, or in `action.withdrawn`.'),
    remembered: CountSchema.optional().describe('How many rules the approval asked to remember.'),
    edited: z.literal(true).optional().describe('The approval gave the call another input.'),
    toolAnswer: z
      .enum(['result', 'error'])
      .optional()
      .describe('What the application gave for a `tool` action.'),
    caller: caller.describe(
      'Who answered, or cancelled the execution. Absent when no request did it, as on a timeout.',
    ),
    time: TimeSchema.describe('When it was decided.'),
  })
  .meta({ id: 'AuditRecord', description: 'How an action ended, and who ended it.' });
export type AuditRecord = z.infer<typeof AuditRecordSchema>;

export const AuditChangeQuerySchema = PageQuerySchema.extend({
  tenant: z.string().min(1).max(256).optional().describe("For an admin: this tenant's, not the caller's."),
});

export const AuditQuerySchema = AuditChangeQuerySchema.extend({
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

const AuditChangeSchema = z
  .object({
    id: IdSchema.describe('An opaque id.'),
    change: z
      .enum(['steered', 'updated', 'rewound', 'rule_revoked', 'pushed', 'fetched'])
      .describe('What was done. `updated` is a change of the title or the metadata.'),
    conversationId: IdSchema.describe('The conversation, which may since have been deleted.'),
    executionId: IdSchema.optional().describe(
      'The execution that was steered, or that a rewind went back to.',
    ),
    inputId: IdSchema.optional().describe('With `steered`: the input that was added.'),
    fields: z
      .array(z.enum(['title', 'metadata']))
      .optional()
      .describe('With `updated`: the fields that were given.'),
    undo: CountSchema.optional().describe('With `rewound`: the rewind that this one undid.'),
    ruleId: IdSchema.optional().describe('With `rule_revoked`: the rule.'),
    branch: z.string().optional().describe('With `pushed`: the branch of the remote.'),
    commit: z.string().optional().describe('With `pushed`: the commit.'),
    gitCredentials: z
      .string()
      .optional()
      .describe("With `pushed` or `fetched`: the name of the operator's credentials, if those were used."),
    caller: caller.describe('Who did it.'),
    time: TimeSchema.describe('When it was done.'),
  })
  .meta({
    id: 'AuditChange',
    description: 'Who steered an execution, or changed, pushed or fetched a conversation.',
  });
export type AuditChange = z.infer<typeof AuditChangeSchema>;

export const AuditChangePageSchema = z
  .object({
    changes: z.array(AuditChangeSchema).describe('The items of this page, newest first.'),
    nextCursor,
  })
  .meta({ id: 'AuditChangePage', description: 'A page of the audit records of changes.' });
export type AuditChangePage = z.infer<typeof AuditChangePageSchema>;

export const KillResultSchema = z
  .object({
    cancelledExecutionIds: z.array(IdSchema).describe('The executions that had not ended, newest first.'),
  })
  .meta({ id: 'KillResult', description: 'What was stopped, beside the processes.' });
