import type { ModelApi } from '@harness-runtime/core';
import type { RealModel } from './real-models.ts';

/** The answer to a harness that lists the models, or asks about one. Only one model answers it, so that is the list. */
export function describeModel(api: ModelApi, { id, limits }: RealModel, isList: boolean): object {
  const { contextWindow, maxOutputTokens } = limits;
  if (api === 'gemini') {
    const model = {
      name: `models/${id}`,
      displayName: id,
      inputTokenLimit: contextWindow,
      outputTokenLimit: maxOutputTokens,
      supportedGenerationMethods: ['generateContent', 'countTokens'],
    };
    return isList ? { models: [model] } : model;
  }
  if (api === 'anthropic') {
    const model = {
      type: 'model',
      id,
      display_name: id,
      created_at: new Date(0).toISOString(),
      max_input_tokens: contextWindow,
      max_tokens: maxOutputTokens,
    };
    return isList ? { data: [model], has_more: false, first_id: id, last_id: id } : model;
  }
  // OpenAI states no sizes. These two fields are the ones that its clients read from other sellers.
  const model = {
    object: 'model',
    id,
    created: 0,
    owned_by: 'endpoint',
    context_window: contextWindow,
    max_completion_tokens: maxOutputTokens,
  };
  return isList ? { object: 'list', data: [model] } : model;
}
