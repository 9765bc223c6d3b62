import { adaptForOpenAi } from '@harness-runtime/formats/internal';
import { type Body, Count, type Format, isBody, lenient, type Reading, statedCost } from './format.ts';

const Details = lenient({ cached_tokens: Count, cache_write_tokens: Count });
const StatedUsage = lenient({
  input_tokens: Count,
  input_tokens_details: Details,
  output_tokens: Count,
  prompt_tokens: Count,
  prompt_tokens_details: Details,
  completion_tokens: Count,
  total_tokens: Count,
});
const LAST_EVENTS: unknown[] = ['response.completed', 'response.incomplete', 'response.failed'];

function usageOf(value: unknown, output?: unknown): Reading['usage'] {
  const stated = value ? StatedUsage.parse(value) : undefined;
  if (!stated) return undefined;
  const inputTokens = stated.input_tokens ?? stated.prompt_tokens;
  const written = stated.output_tokens ?? stated.completion_tokens;
  const details = stated.input_tokens_details ?? stated.prompt_tokens_details;
  // Some compatible servers count reasoning in the total alone.
  const rest = inputTokens === undefined ? 0 : (stated.total_tokens ?? 0) - inputTokens;
  return {
    inputTokens,
    outputTokens: written === undefined ? undefined : Math.max(written, rest),
    cacheReadTokens: details?.cached_tokens,
    cacheWriteTokens: details?.cache_write_tokens,
    webSearches: (Array.isArray(output) && output.filter(isWebSearch).length) || undefined,
    costUsd: statedCost(value),
  };
}

/** Opening a page, or finding text in one, is the same kind of item and has no fee. */
function isWebSearch(item: unknown): boolean {
  if (!isBody(item) || item.type !== 'web_search_call') return false;
  return !isBody(item.action) || item.action.type === 'search';
}

function readResponse(frame: Body): Reading {
  const { type, response, delta, output } = frame;
  // The reply of Codex's own search route, which states no usage.
  if (type === undefined && (typeof output === 'string' || 'encrypted_output' in frame))
    return { usage: { outputTokens: 0, webSearches: 1 }, isComplete: true };
  const whole = isBody(response) ? response : frame;
  return {
    usage: usageOf(whole.usage, whole.output),
    isComplete: type === undefined || LAST_EVENTS.includes(type),
    isLast: LAST_EVENTS.includes(type),
    output: delta ?? output,
  };
}

const shared = {
  defaultBaseUrl: 'https://api.openai.com/v1',
  basePath: '/v1',
  modelsPath: '/models',
  keyHeader: (apiKey) => ({ authorization: `Bearer ${apiKey}` }),
  errorBody: (status, message) => ({
    error: {
      message,
      type: status >= 500 ? 'server_error' : 'invalid_request_error',
      param: null,
      code: status === 401 ? 'invalid_api_key' : null,
    },
  }),
} satisfies Partial<Format>;

export const openAiResponses: Format = {
  ...shared,
  billable: /^POST \/v1\/(responses(\/compact)?|alpha\/search)$/,
  free: /^(POST \/v1\/responses\/input_tokens|GET \/v1\/models(\/\w[\w.:-]*)?)$/,
  // With `models`, a router may answer with another model than the one that is priced.
  refusedFields: ['background', 'previous_response_id', 'conversation', 'prompt', 'models'],
  read: readResponse,
};

export const openAiChat: Format = {
  ...shared,
  billable: /^POST \/v1\/chat\/completions$/,
  free: /^GET \/v1\/models(\/\w[\w.:-]*)?$/,
  refusedFields: ['models'],
  prepare(body) {
    if (!body.stream) return body;
    const options = isBody(body.stream_options) ? body.stream_options : {};
    return { ...body, stream_options: { ...options, include_usage: true } };
  },
  adaptForOpenAi,
  read({ usage, choices }) {
    const all = Array.isArray(choices) ? choices.filter(isBody) : [];
    return {
      usage: usageOf(usage),
      // Some servers state running totals with every piece of text.
      isComplete: all.every(({ delta, finish_reason }) => finish_reason || !isBody(delta) || !delta.content),
      output: all.map(({ delta, message }) => delta ?? message),
    };
  },
};
