import type { RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { WebhookPayloadSchema } from '../src/deployment/index.ts';
import { WEBHOOK_PAYLOAD_EXAMPLE } from './deployment-examples/webhooks.ts';

const SignatureHeadersSchema = z.object({
  'webhook-id': z
    .string()
    .describe("The event's id. It is the same on every attempt, so a repeat can be dropped."),
  'webhook-timestamp': z
    .string()
    .regex(/^\d+$/)
    .describe('When this attempt was made, in seconds since 1970.'),
  'webhook-signature': z
    .string()
    .regex(/^v1,/)
    .describe("`v1,` and the base64 HMAC-SHA256 of `<id>.<timestamp>.<body>` under the webhook's secret."),
});

/** The request that the server sends to a webhook's URL. */
export const EXECUTION_EVENT_WEBHOOK: RouteConfig = {
  operationId: 'receiveExecutionEvent',
  method: 'post',
  path: 'executionEvent',
  tags: ['Webhooks'],
  summary: 'Hear that an execution needs an answer or has ended',
  description:
    'Sent to the URL of each webhook that takes this type of event, at least once and in no set order. Verify the signature with a Standard Webhooks library.',
  security: [],
  request: {
    headers: SignatureHeadersSchema,
    body: {
      required: true,
      description: WebhookPayloadSchema.description,
      content: { 'application/json': { schema: WebhookPayloadSchema, example: WEBHOOK_PAYLOAD_EXAMPLE } },
    },
  },
  responses: {
    '2XX': { description: 'The receiver has the event, which is not sent again.' },
    default: { description: 'The attempt failed, and is retried. A redirect is not followed.' },
  },
};
