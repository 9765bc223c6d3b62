import { z } from 'zod';
import { IdempotencyKeySchema, IdSchema, MetadataSchema, TimeSchema } from './common.ts';
import { ExecutionStateSchema } from './execution.ts';

const TitleSchema = z.string().min(1).max(1024);

export const ConversationSchema = z
  .object({
    id: IdSchema.describe('An opaque id.'),
    title: TitleSchema.optional().describe('A name to show to people, if it was given one.'),
    metadata: MetadataSchema,
    environmentId: IdSchema.optional().describe('The environment that it was created with.'),
    git: z
      .object({
        url: z.string().describe('The repository, without credentials.'),
        ref: z.string().optional().describe('What was asked for, or else the default branch.'),
        baseCommit: z
          .string()
          .optional()
          .describe('The commit that was checked out. Absent if the repository was empty.'),
      })
      .optional()
      .describe('Present for a clone, and for a fork of one.'),
    forkedFrom: z
      .object({
        conversationId: IdSchema.describe('The source, which may since have been deleted.'),
        executionId: IdSchema.optional().describe('The last execution that was copied, if there was one.'),
      })
      .optional()
      .describe('Present for a fork.'),
    createdAt: TimeSchema.describe('When it was created.'),
    updatedAt: TimeSchema.optional().describe(
      'Its last activity: when it was created, changed or rewound, or an execution of it changed state. Present with the feature `search`.',
    ),
    lastExecution: z
      .object({ id: IdSchema.describe("The execution's id."), state: ExecutionStateSchema })
      .optional()
      .describe(
        'Its newest execution that has not been rewound. Present with the feature `search`, once it has one.',
      ),
    rewinds: z
      .int()
      .min(1)
      .optional()
      .describe(
        'How many rewinds have changed it, which is the number of the latest. Absent before the first.',
      ),
  })
  .meta({
    id: 'Conversation',
    description: 'A series of executions that share a workspace and a history, and run one at a time.',
  });
export type Conversation = z.infer<typeof ConversationSchema>;

export const GitCredentialsSchema = z
  .strictObject({
    username: z
      .string()
      .max(1024)
      .regex(/^\P{Cc}*$/u, 'must be one line')
      .describe('The user name.'),
    password: z
      .string()
      .max(8192)
      .regex(/^\P{Cc}+$/u, 'must be one line')
      .describe('The password or token.'),
  })
  .meta({
    id: 'GitCredentials',
    description: 'For this request alone. They are not stored, and never enter the sandbox of the agent.',
  });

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
            submodules: z.boolean().optional().describe('Also clones the submodules, and theirs.'),
            credentials: GitCredentialsSchema.optional(),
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
    title: TitleSchema.optional().describe('A name to show to people. Needs the feature `search`.'),
    metadata: MetadataSchema.optional(),
    workspace: WorkspaceSchema.optional(),
    environmentId: IdSchema.optional().describe(
      'The environment whose setup runs before its first execution. Needs the feature `environments`.',
    ),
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

export const UpdateConversationRequestSchema = z
  .strictObject({
    title: z.union([TitleSchema, z.null()]).optional().describe('The new title, or null for none.'),
    metadata: MetadataSchema.optional(),
  })
  .meta({
    id: 'UpdateConversationRequest',
    description: 'A field that is given replaces the one that is there, whole. The others stay.',
  });
export type UpdateConversationRequest = z.infer<typeof UpdateConversationRequestSchema>;

export const RewindConversationRequestSchema = z
  .strictObject({
    executionId: IdSchema.optional().describe('The finished execution to go back to.'),
    undo: z
      .int()
      .min(1)
      .optional()
      .describe(
        "The number of an earlier rewind, from 1 to the conversation's `rewinds`. All that it replaced comes back, a user's own edits and commits included.",
      ),
  })
  .refine(({ executionId, undo }) => (executionId === undefined) !== (undo === undefined), {
    path: ['executionId'],
    message: 'Give either executionId or undo',
  })
  .meta({
    id: 'RewindConversationRequest',
    description: 'Where to put a conversation back to. It has exactly one of the two fields.',
  });
export type RewindConversationRequest = z.infer<typeof RewindConversationRequestSchema>;
