import type { WEBHOOK_ROUTES } from '../../src/deployment/webhooks.ts';
import type { Example } from '../examples.ts';

const time = '2026-12-25T09:30:00.000Z';
const request = {
  url: 'https://app.example.com/hooks/harness',
  events: ['action.required', 'run.completed'],
};
const created = { id: 'hook_2c71e5', ...request, createdAt: time };
const lastFailure = { time, message: 'The receiver answered 503.', status: 503 };
const webhook = { ...created, lastFailure };

export const WEBHOOK_PAYLOAD_EXAMPLE = {
  type: 'run.completed',
  timestamp: time,
  data: {
    executionId: 'exec_4b9a2e',
    conversationId: 'conv_7d1f0c',
    providerId: 'claude-code',
    sequence: 12,
    metadata: { ticket: 'T-100' },
    finalOutput: 'All 12 tests pass.',
  },
};

const delivery = {
  id: 'evt_4b9a2e_12',
  payload: WEBHOOK_PAYLOAD_EXAMPLE,
  attempts: 1,
  nextAttemptAt: '2026-12-25T09:30:05.000Z',
  lastFailure,
};

export const WEBHOOK_EXAMPLES: Record<keyof typeof WEBHOOK_ROUTES, Example> = {
  createWebhook: { body: request, reply: { ...created, secret: 'whsec_...' } },
  listWebhooks: { reply: { webhooks: [webhook], nextCursor: null } },
  getWebhook: { reply: webhook },
  deleteWebhook: {},
  listWebhookDeliveries: { reply: { deliveries: [delivery], nextCursor: null } },
};
