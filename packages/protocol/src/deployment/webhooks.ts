import { PageQuerySchema } from '../pages.ts';
import type { Route } from '../routes.ts';
import {
  CreatedWebhookSchema,
  CreateWebhookRequestSchema,
  WebhookDeliveryPageSchema,
  WebhookDeliveryQuerySchema,
  WebhookPageSchema,
  WebhookSchema,
} from './webhooks-schemas.ts';

export const WEBHOOK_ROUTES = {
  createWebhook: {
    method: 'POST',
    path: '/v1/webhooks',
    tag: 'Webhooks',
    summary: 'Create a webhook',
    description:
      "From now on the URL is posted a `WebhookPayload` for each of the tenant's events, at least once and in no set order. A private address is refused unless the operator allows it. A tenant may have 10.",
    body: CreateWebhookRequestSchema,
    status: 201,
    reply: CreatedWebhookSchema,
    errors: ['INVALID_STATE'],
  },
  listWebhooks: {
    method: 'GET',
    path: '/v1/webhooks',
    tag: 'Webhooks',
    summary: 'List webhooks',
    description: "Gives the caller's webhooks, newest first, without their secrets.",
    query: PageQuerySchema,
    status: 200,
    reply: WebhookPageSchema,
  },
  getWebhook: {
    method: 'GET',
    path: '/v1/webhooks/{id}',
    tag: 'Webhooks',
    summary: 'Get a webhook',
    description: 'Gives it with its latest success and failure, and without its secret.',
    status: 200,
    reply: WebhookSchema,
    errors: ['NOT_FOUND'],
  },
  deleteWebhook: {
    method: 'DELETE',
    path: '/v1/webhooks/{id}',
    tag: 'Webhooks',
    summary: 'Delete a webhook',
    description: 'What it was still owed is dropped. An attempt that is under way may yet arrive.',
    status: 204,
    errors: ['NOT_FOUND'],
  },
  listWebhookDeliveries: {
    method: 'GET',
    path: '/v1/webhooks/{id}/deliveries',
    tag: 'Webhooks',
    summary: 'List what a webhook has not accepted',
    description: 'Gives the deliveries that are still owed, or those that were given up.',
    query: WebhookDeliveryQuerySchema,
    status: 200,
    reply: WebhookDeliveryPageSchema,
    errors: ['NOT_FOUND'],
  },
} as const satisfies Record<string, Route>;
