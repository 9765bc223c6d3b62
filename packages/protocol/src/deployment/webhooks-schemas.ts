import { z } from 'zod';
import { ActionSchema } from '../action.ts';
import { CountSchema, IdSchema, JsonSchema, MetadataSchema, TimeSchema } from '../common.ts';
import { ExecutionErrorSchema } from '../errors.ts';
import { ExecutionSchema, UsageSchema } from '../execution.ts';
import { nextCursor, PageQuerySchema } from '../pages.ts';

export const DEFAULT_WEBHOOK_EVENT_TYPES = [
  'action.required',
  'run.completed',
  'run.failed',
  'run.cancelled',
] as const;

export const WEBHOOK_EVENT_TYPES = [...DEFAULT_WEBHOOK_EVENT_TYPES, 'tool.required'] as const;

const EventTypeSchema = z.enum(WEBHOOK_EVENT_TYPES).meta({
  id: 'WebhookEventType',
  description:
    'A type of event that a webhook can be sent. `action.required` is for approvals and questions, and `tool.required` for actions of the kind `tool`.',
});

export const CreateWebhookRequestSchema = z
  .strictObject({
    url: z
      .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
      .max(2048)
      .describe('Where to post: an http or https URL with no user name or password.'),
    events: z
      .array(EventTypeSchema)
      .min(1)
      .optional()
      .describe('The types to send; all but `tool.required` if absent.'),
  })
  .meta({ id: 'CreateWebhookRequest', description: 'A URL to notify.' });
export type CreateWebhookRequest = z.infer<typeof CreateWebhookRequestSchema>;

const FailureSchema = z
  .object({
    time: TimeSchema.describe('When the attempt ended.'),
    message: z.string().describe('What went wrong. It never quotes the reply.'),
    status: z.int().optional().describe("The receiver's HTTP status, if it answered."),
  })
  .meta({ id: 'WebhookFailure', description: 'The latest attempt that failed.' });
export type WebhookFailure = z.infer<typeof FailureSchema>;

const webhookFields = {
  id: IdSchema.describe('An opaque id.'),
  url: z.string().describe('Where it posts.'),
  events: z.array(EventTypeSchema).describe('The types that it sends.'),
  createdAt: TimeSchema.describe('When it was created.'),
};

export const WebhookSchema = z
  .object({
    ...webhookFields,
    lastDeliveredAt: TimeSchema.optional().describe('When the receiver last accepted a delivery.'),
    lastFailure: FailureSchema.optional(),
  })
  .meta({ id: 'Webhook', description: "A URL that is told of a tenant's events." });
export type Webhook = z.infer<typeof WebhookSchema>;

export const CreatedWebhookSchema = z
  .object({
    ...webhookFields,
    secret: z.string().describe('`whsec_...`, to verify signatures with. It is shown only now.'),
  })
  .meta({ id: 'CreatedWebhook', description: 'A new webhook, with its secret.' });
export type CreatedWebhook = z.infer<typeof CreatedWebhookSchema>;

export const WebhookPageSchema = z
  .object({ webhooks: z.array(WebhookSchema).describe('The items of this page, newest first.'), nextCursor })
  .meta({ id: 'WebhookPage', description: 'A page of webhooks.' });
export type WebhookPage = z.infer<typeof WebhookPageSchema>;

export const WebhookPayloadSchema = z
  .object({
    type: EventTypeSchema,
    timestamp: TimeSchema.describe('When the event was recorded.'),
    data: z
      .object({
        executionId: IdSchema.describe('The execution that it happened in.'),
        conversationId: IdSchema.describe('The conversation of that execution.'),
        providerId: IdSchema.describe('The provider that runs it.'),
        sequence: z.int().min(1).describe("The event's place in the log of the execution."),
        actionId: IdSchema.optional().describe(
          'With `action.required` and `tool.required`: the action to answer.',
        ),
        metadata: MetadataSchema.optional(),
        action: ActionSchema.optional(),
        error: ExecutionErrorSchema.optional(),
        usage: UsageSchema.optional(),
        check: ExecutionSchema.shape.check,
        result: JsonSchema.optional(),
        finalOutput: z.string().optional().describe("With a terminal event: the agent's last message."),
        finalOutputTruncated: z.boolean().optional().describe('As on the execution.'),
        omitted: z
          .array(z.string())
          .optional()
          .describe(
            'The fields that did not fit, or went with a deleted conversation. Get the execution or list its actions to read them.',
          ),
      })
      .describe(
        'What happened. `metadata`, `error`, `usage`, `check` and `result` are those of the execution.',
      ),
  })
  .meta({
    id: 'WebhookPayload',
    description: 'The body that a receiver is sent, of at most 32 KiB, signed as Standard Webhooks says.',
  });
export type WebhookPayload = z.infer<typeof WebhookPayloadSchema>;

const DeliverySchema = z
  .object({
    id: IdSchema.describe("The event's id, which each attempt sends as `webhook-id`."),
    payload: WebhookPayloadSchema,
    attempts: CountSchema.describe('How many attempts have failed.'),
    nextAttemptAt: TimeSchema.optional().describe('When it is next due. Absent once it is abandoned.'),
    lastFailure: FailureSchema.optional(),
  })
  .meta({ id: 'WebhookDelivery', description: 'An event that the receiver has not accepted.' });
export type WebhookDelivery = z.infer<typeof DeliverySchema>;

export const WebhookDeliveryQuerySchema = PageQuerySchema.extend({
  state: z
    .enum(['pending', 'abandoned'])
    .optional()
    .describe('`pending`, the default, will be tried. `abandoned` are the last 100 that ran out of retries.'),
});
export type WebhookDeliveryQuery = z.infer<typeof WebhookDeliveryQuerySchema>;

export const WebhookDeliveryPageSchema = z
  .object({
    deliveries: z.array(DeliverySchema).describe('The items of this page, newest first.'),
    nextCursor,
  })
  .meta({ id: 'WebhookDeliveryPage', description: 'A page of deliveries.' });
export type WebhookDeliveryPage = z.infer<typeof WebhookDeliveryPageSchema>;
