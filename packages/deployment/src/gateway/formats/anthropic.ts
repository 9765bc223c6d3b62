import { z } from 'zod';
import { Count, type Format, isBody, lenient, type Reading, statedCost, sumOfKnown } from './format.ts';

const counts = {
  input_tokens: Count,
  output_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
};
const round = { ...counts, cache_creation: lenient({ ephemeral_1h_input_tokens: Count }) };
const StatedUsage = lenient({
  ...round,
  server_tool_use: lenient({ web_search_requests: Count }),
  iterations: z.array(z.object(round)).min(1).optional().catch(undefined),
});

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  500: 'api_error',
  502: 'api_error',
};

function usageOf(value: unknown): Reading['usage'] {
  const stated = value ? StatedUsage.parse(value) : undefined;
  if (!stated) return undefined;
  // The top-level counts leave out a compaction that the server ran, which only `iterations` has.
  const rounds = stated.iterations ?? [stated];
  const total = (field: keyof typeof counts): number | undefined =>
    sumOfKnown(rounds.map((each) => each[field]));
  const cacheReadTokens = total('cache_read_input_tokens');
  const cacheWriteTokens = total('cache_creation_input_tokens');
  return {
    inputTokens: sumOfKnown([total('input_tokens'), cacheReadTokens, cacheWriteTokens]),
    outputTokens: total('output_tokens'),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: sumOfKnown(rounds.map((each) => each.cache_creation?.ephemeral_1h_input_tokens)),
    webSearches: stated.server_tool_use?.web_search_requests,
    costUsd: statedCost(value),
  };
}

export const anthropic: Format = {
  defaultBaseUrl: 'https://api.anthropic.com',
  basePath: '',
  billable: /^POST \/v1\/messages$/,
  free: /^(POST \/v1\/messages\/count_tokens|GET \/v1\/models(\/\w[\w.-]*)?)$/,
  modelsPath: '/v1/models?limit=1000',
  refusedFields: ['container'],
  defaultHeaders: { 'anthropic-version': '2023-06-01' },
  keyHeader: (apiKey) => ({ 'x-api-key': apiKey }),
  read: ({ type, message, usage, delta, content }) => ({
    usage: usageOf(isBody(message) ? message.usage : usage),
    isComplete: type !== 'message_start',
    isLast: type === 'message_stop',
    output: delta ?? content,
  }),
  errorBody: (status, message) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'invalid_request_error', message },
  }),
};
