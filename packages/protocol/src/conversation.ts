import { z } from 'zod';
import { IdempotencyKeySchema, IdSchema, MetadataSchema, TimeSchema } from './common.ts';

export const ConversationSchema = z
  .object({
    id: IdSchema.describe('An opaque id.'),
    metadata: MetadataSchema,
    forkedFrom: z
      .object({
        conversationId: IdSchema.describe('The source, which may since have been deleted.'),
        executionId: IdSchema.optional().describe('The last execution that was copied, if there was one.'),
      })
      .optional()
      .describe('Present for a fork.'),
    createdAt: TimeSchema.describe('When it was created.'),
  })
  .meta({
    id: 'Conversation',
    description: 'A series of executions that share a workspace and a history, and run one at a time.',
  });
export type Conversation = z.infer<typeof ConversationSchema>;

const WorkspaceSchema = z
  .union([
    z
      .strictObject({
        git: z
          .strictObject({
            url: z.string().min(1).describe('The URL or local path of the repository.'),
            ref: z
              .string()
              .min(1)
              .optional()
              .describe('A branch, tag or commit. The default branch if absent.'),
          })
          .describe('A private clone.'),
      })
      .meta({ id: 'GitWorkspace', description: 'A workspace that is cloned from a repository.' }),
    z
      .strictObject({
        path: z.string().min(1).describe("A directory of the server's machine, used in place."),
      })
      .meta({ id: 'PathWorkspace', description: 'A workspace that exists already.' }),
  ])
  .meta({
    id: 'Workspace',
    description: 'Where the agent works; an empty directory if absent. Needs the feature `workspaces`.',
  });

export type Workspace = z.infer<typeof WorkspaceSchema>;

export const CreateConversationRequestSchema = z
  .strictObject({
    metadata: MetadataSchema.optional(),
    workspace: WorkspaceSchema.optional(),
    idempotencyKey: IdempotencyKeySchema.optional(),
  })
  .meta({ id: 'CreateConversationRequest', description: 'Every field is optional, and so is the body.' });
export type CreateConversationRequest = z.infer<typeof CreateConversationRequestSchema>;

export const ForkConversationRequestSchema = z
  .strictObject({
    executionId: IdSchema.optional().describe('A finished execution to copy up to. The latest if absent.'),
    idempotencyKey: IdempotencyKeySchema.optional(),
  })
  .meta({ id: 'ForkConversationRequest', description: 'Where to copy a conversation from.' });
export type ForkConversationRequest = z.infer<typeof ForkConversationRequestSchema>;
