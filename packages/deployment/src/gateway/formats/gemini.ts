import { z } from 'zod';
import { Count, type Format, isBody, lenient, sumOfKnown } from './format.ts';

const StatedUsage = lenient({
  promptTokenCount: Count,
  toolUsePromptTokenCount: Count,
  cachedContentTokenCount: Count,
  candidatesTokenCount: Count,
  thoughtsTokenCount: Count,
});
const Grounding = lenient({ webSearchQueries: z.array(z.string()) });

const STATUS_NAMES: Record<number, string> = {
  401: 'UNAUTHENTICATED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  502: 'UNAVAILABLE',
};
const MODELS = '/v1(beta|alpha)?/models';
const NAME = String.raw`\w[\w.-]{0,255}`;

export const gemini: Format = {
  defaultBaseUrl: 'https://generativelanguage.googleapis.com',
  basePath: '',
  billable: new RegExp(`^POST ${MODELS}/(?<model>${NAME}):(generateContent|streamGenerateContent)$`),
  free: new RegExp(`^(POST ${MODELS}/${NAME}:countTokens|GET ${MODELS}(/${NAME})?)$`),
  modelsPath: '/v1beta/models?pageSize=1000',
  refusedFields: ['cachedContent', 'cached_content'],
  keyHeader: (apiKey) => ({ 'x-goog-api-key': apiKey }),
  // The model in the path is the one that is priced.
  prepare: (body) => ({ ...body, model: undefined }),
  read({ usageMetadata, candidates }) {
    const stated = usageMetadata ? StatedUsage.parse(usageMetadata) : undefined;
    const all = Array.isArray(candidates) ? candidates.filter(isBody) : [];
    const queries = all.flatMap((each) => Grounding.parse(each.groundingMetadata)?.webSearchQueries ?? []);
    return {
      usage: stated && {
        inputTokens: sumOfKnown([stated.promptTokenCount, stated.toolUsePromptTokenCount]),
        // This API leaves out a count that is zero.
        outputTokens: (stated.candidatesTokenCount ?? 0) + (stated.thoughtsTokenCount ?? 0),
        cacheReadTokens: stated.cachedContentTokenCount,
        webSearches: new Set(queries.filter(Boolean)).size || undefined,
      },
      isComplete: all.every(({ finishReason }) => finishReason),
      output: all.map(({ content }) => content),
    };
  },
  errorBody: (code, message) => ({
    error: { code, message, status: STATUS_NAMES[code] ?? 'INVALID_ARGUMENT' },
  }),
};
