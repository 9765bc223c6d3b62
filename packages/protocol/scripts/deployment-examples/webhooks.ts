import type { WEBHOOK_ROUTES } from '../../src/deployment/webhooks.ts';
import type { Example } from '../examples.ts';

export const WEBHOOK_EXAMPLES: Record<keyof typeof WEBHOOK_ROUTES, Example> = {};
