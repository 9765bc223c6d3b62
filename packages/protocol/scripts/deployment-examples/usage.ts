import type { USAGE_ROUTES } from '../../src/deployment/usage.ts';
import type { Example } from '../examples.ts';

export const USAGE_EXAMPLES: Record<keyof typeof USAGE_ROUTES, Example> = {};
