import type { ACCESS_ROUTES } from '../../src/deployment/access.ts';
import type { Example } from '../examples.ts';

export const ACCESS_EXAMPLES: Record<keyof typeof ACCESS_ROUTES, Example> = {};
