import type { ENDPOINT_ROUTES } from '../../src/deployment/endpoints.ts';
import type { Example } from '../examples.ts';

export const ENDPOINT_EXAMPLES: Record<keyof typeof ENDPOINT_ROUTES, Example> = {};
