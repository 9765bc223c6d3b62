import type { OPERATIONS_ROUTES } from '../../src/deployment/operations.ts';
import type { Example } from '../examples.ts';

export const OPERATIONS_EXAMPLES: Record<keyof typeof OPERATIONS_ROUTES, Example> = {};
