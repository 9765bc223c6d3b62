import type { Execution, ExecutionError } from '@harness-runtime/protocol';
import { z } from 'zod';

export const TrialResultSchema = z.object({
  /** A `fault` says nothing about the candidate, so it is not counted, and is run again. */
  outcome: z.enum(['passed', 'failed', 'fault']),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  model: z.string().optional(),
  checkAttempts: z.number().optional(),
  costUsd: z.number().optional(),
  workMs: z.number().optional(),
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  patch: z.string().optional(),
  conversationId: z.string().optional(),
});
export type TrialResult = z.infer<typeof TrialResultSchema>;

/** The candidate had the task and what it needed, and did not solve it. Any other code is a fault. */
const FAILURES = new Set([
  'CHECK_FAILED',
  'CONTEXT_EXCEEDED',
  'MODEL_REFUSED',
  'OUTPUT_INVALID',
  'OUTPUT_TRUNCATED',
  'PROVIDER_ERROR',
]);

/** Limits of the tenant, which the candidate did not choose to reach. */
const SHARED_LIMITS = /^(budget\.|storageMb$|savedBytes$)/;

export function resultOf(execution: Execution, workMs: number): TrialResult {
  const { state, error, usage, check, startedAt, effectiveConfig } = execution;
  const hasFailed = startedAt !== undefined && error !== undefined && isOwnFailure(error);
  const cancelled = state === 'cancelled' ? { code: 'CANCELLED', message: 'It was cancelled.' } : undefined;
  return {
    outcome: state === 'succeeded' && check?.passed ? 'passed' : hasFailed ? 'failed' : 'fault',
    error: error ? { code: error.code, message: error.message } : cancelled,
    model: effectiveConfig.model,
    checkAttempts: check?.attempts,
    costUsd: usage?.costUsd,
    workMs: startedAt === undefined ? undefined : workMs,
    inputTokens: usage?.inputTokens,
    outputTokens: usage?.outputTokens,
  };
}

/** Whether every further trial of that candidate would end the same way. */
export function stopsCandidate({ error }: TrialResult): boolean {
  return ['MODEL_AUTH', 'MODEL_NO_CREDIT', 'BUDGET_EXHAUSTED'].includes(error?.code ?? '');
}

function isOwnFailure({ code, details: { limit, value } = {} }: ExecutionError): boolean {
  if (code !== 'LIMIT_EXCEEDED') return FAILURES.has(code);
  // A cap with no value was not reached: the gateway could not price the call.
  if (limit === 'maxCostUsd') return value !== undefined;
  return typeof limit === 'string' && !SHARED_LIMITS.test(limit);
}
