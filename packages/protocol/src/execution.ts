import { z } from 'zod';
import { ActionKindSchema } from './action.ts';
import {
  CountSchema,
  IdempotencyKeySchema,
  IdSchema,
  JsonSchema,
  MetadataSchema,
  type ObjectBuilder,
  replyObject,
  requestObject,
  TimeSchema,
} from './common.ts';
import { ConfigSchema, EffectiveConfigSchema } from './config.ts';
import { ExecutionErrorSchema } from './errors.ts';
import { CapabilityNameSchema } from './manifest.ts';

export const ExecutionStateSchema = z
  .enum([
    'queued',
    'starting',
    'running',
    'awaiting_approval',
    'awaiting_input',
    'cancelling',
    'succeeded',
    'failed',
    'cancelled',
  ])
  .meta({ id: 'ExecutionState', description: 'Where an execution stands. The last three are terminal.' });
export type ExecutionState = z.infer<typeof ExecutionStateSchema>;

const TaskTextSchema = z.string().regex(/\S/, 'must not be blank');
const filePart = z.literal('file').describe('A file. Needs the feature `files`.');

const input = (object: ObjectBuilder, prefix = '') =>
  z.union(
    [
      TaskTextSchema,
      z
        .array(
          z.union([
            object({
              type: z.literal('text').describe('Marks a part that is text.'),
              text: TaskTextSchema.describe('The words of the task.'),
            }).meta({ id: `${prefix}TextPart`, description: 'A part of the task that is text.' }),
            object({ type: filePart, fileId: IdSchema.describe('An uploaded file.') }).meta({
              id: `${prefix}UploadedFilePart`,
              description: 'A file that the server has already.',
            }),
            object({
              type: filePart,
              name: z.string().min(1).describe("The file's name in the workspace."),
              mediaType: z.string().min(1).optional().describe('Its media type.'),
              data: z.base64().describe('Its bytes, in base64.'),
            }).meta({ id: `${prefix}InlineFilePart`, description: 'A file that comes with the request.' }),
          ]),
        )
        .min(1),
    ],
    'must be text, or a list of {type: "text", text} and {type: "file", ...} parts',
  );

const InputSchema = input(requestObject).meta({ id: 'Input', description: 'The task: text, or parts.' });
export type Input = z.infer<typeof InputSchema>;

export const UsageSchema = z
  .object({
    inputTokens: CountSchema.describe('Tokens sent to the model, cached ones included.'),
    outputTokens: CountSchema.describe('Tokens that the model wrote, reasoning included.'),
    cacheReadTokens: CountSchema.optional().describe('The input tokens that were read from a cache.'),
    cacheWriteTokens: CountSchema.optional().describe('The input tokens that were written to a cache.'),
    costUsd: z.number().min(0).optional().describe('The cost in US dollars.'),
  })
  .meta({
    id: 'Usage',
    description: 'Totals for this execution alone. A value that is not known is left out, never zero.',
  });
export type Usage = z.infer<typeof UsageSchema>;

export const SubmissionSchema = z.object({
  conversationId: IdSchema.describe('The conversation that it belongs to.'),
  providerId: IdSchema.describe('The provider that runs it.'),
  input: input(replyObject, 'Recorded').meta({
    id: 'RecordedInput',
    description: 'The task, as it was submitted, but that an inline file is recorded by its `fileId`.',
  }),
  requiredCapabilities: z.array(CapabilityNameSchema).describe('The capabilities that the request named.'),
  effectiveConfig: EffectiveConfigSchema,
  metadata: MetadataSchema,
});
export type Submission = z.infer<typeof SubmissionSchema>;

export const ExecutionSchema = z
  .object({
    id: IdSchema.describe('An opaque id.'),
    ...SubmissionSchema.shape,
    state: ExecutionStateSchema,
    lastSequence: z.int().min(1).describe('The sequence of the newest event that this record reflects.'),
    pendingActions: z
      .array(z.object({ id: IdSchema.describe("The action's id."), kind: ActionKindSchema }))
      .describe('The actions that wait for an answer, oldest first.'),
    steers: z
      .array(
        z.object({
          inputId: IdSchema.describe("The input's id."),
          sequence: z.int().min(1).describe('The sequence of its `input.received`.'),
          delivered: z.boolean().describe('Whether the agent has been given it.'),
        }),
      )
      .optional()
      .describe('The input that `:steer` has added, oldest first.'),
    fallback: z
      .int()
      .min(0)
      .optional()
      .describe(
        'The index in `effectiveConfig.fallbacks` of the fallback that has taken it over, if one has.',
      ),
    createdAt: TimeSchema.describe('The time of `run.queued`.'),
    updatedAt: TimeSchema.describe('The time of the newest event.'),
    startedAt: TimeSchema.optional().describe('The time of `run.started`.'),
    endedAt: TimeSchema.optional().describe('The time of the terminal event.'),
    rewoundAt: TimeSchema.optional().describe(
      'When a rewind took it out of its conversation. A later one that brings it back removes this. It is the one field that no event sets.',
    ),
    finalOutput: z
      .string()
      .optional()
      .describe(
        "The agent's last message, up to `limits.maxMessageLength`. Subagents' messages do not count. The pieces of an answer that the model's output limit cut are joined, each within that limit.",
      ),
    finalOutputTruncated: z
      .boolean()
      .optional()
      .describe('True when `finalOutput` lacks a part of the message. The deltas in the log hold all of it.'),
    check: z
      .object({
        passed: z.boolean().describe('Whether the latest one passed.'),
        attempts: z.int().min(1).describe('How many have run to their end.'),
      })
      .optional()
      .describe('The outcome of `config.check`, once it has run.'),
    result: JsonSchema.optional(),
    usage: UsageSchema.optional(),
    error: ExecutionErrorSchema.optional(),
  })
  .meta({
    id: 'Execution',
    description:
      'One turn of a conversation: the fold of its events. `result` is present when it succeeded with an `outputSchema`, and `error` when it failed.',
  });
export type Execution = z.infer<typeof ExecutionSchema>;

const having = (field: string): object => ({
  properties: { [field]: { description: 'Here only its presence counts.' } },
  required: [field],
});

export const StartExecutionRequestSchema = z
  .strictObject({
    conversationId: IdSchema.describe('The conversation to add a turn to.'),
    providerId: IdSchema.optional().describe('The provider to run it.'),
    profileId: IdSchema.optional().describe('A saved provider and config. Needs the feature `profiles`.'),
    input: InputSchema,
    config: ConfigSchema.optional(),
    requiredCapabilities: z
      .array(CapabilityNameSchema)
      .max(128)
      .optional()
      .describe('Capabilities that the provider must have, or the request is refused.'),
    idempotencyKey: IdempotencyKeySchema.optional(),
    metadata: MetadataSchema.optional(),
  })
  .refine(
    (request) => (request.providerId === undefined) !== (request.profileId === undefined),
    'give exactly one of providerId and profileId',
  )
  .meta({
    id: 'StartExecutionRequest',
    description: 'A task for a harness. It names exactly one of `providerId` and `profileId`.',
    // Client generators would take a `oneOf` for the whole type, and drop the fields.
    if: having('providerId'),
    else: having('profileId'),
    dependentSchemas: { providerId: { not: having('profileId') } },
  });
export type StartExecutionRequest = z.infer<typeof StartExecutionRequestSchema>;

export const CancelExecutionRequestSchema = z
  .strictObject({ reason: z.string().max(4096).optional().describe('Why, for the log.') })
  .meta({ id: 'CancelExecutionRequest', description: 'The body is optional.' });
export type CancelExecutionRequest = z.infer<typeof CancelExecutionRequestSchema>;

export const SteerExecutionRequestSchema = z
  .strictObject({ input: InputSchema, idempotencyKey: IdempotencyKeySchema.optional() })
  .meta({
    id: 'SteerExecutionRequest',
    description: 'More input for a live execution: text, or parts that are text.',
  });
export type SteerExecutionRequest = z.infer<typeof SteerExecutionRequestSchema>;
