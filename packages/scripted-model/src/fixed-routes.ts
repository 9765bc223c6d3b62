import { SERVED } from '@harness-runtime/translation/internal/served';
import { SCRIPTED_USAGE } from './model-call.ts';

/** Token counts and model lists, which no script affects. */
export function fixedAnswer(path: string, id = 'scripted-model'): object | undefined {
  if (path.endsWith('/messages/count_tokens')) return SERVED.anthropic.writeCount(SCRIPTED_USAGE.inputTokens);
  if (path.endsWith('/responses/input_tokens')) return SERVED.openai.writeCount(SCRIPTED_USAGE.inputTokens);
  if (path.endsWith(':countTokens')) return SERVED.gemini.writeCount(SCRIPTED_USAGE.inputTokens);
  if (path.endsWith('/v1beta/models')) {
    const supportedGenerationMethods = ['generateContent', 'countTokens'];
    return { models: [{ name: `models/${id}`, displayName: id, supportedGenerationMethods }] };
  }
  if (path.endsWith('/models')) {
    // Anthropic and OpenAI share this path, so the list carries the fields of both.
    const anthropic = { type: 'model', display_name: id, created_at: new Date(0).toISOString() };
    const openAi = { object: 'model', created: 0, owned_by: id };
    return {
      object: 'list',
      data: [{ id, ...anthropic, ...openAi }],
      has_more: false,
      first_id: id,
      last_id: id,
    };
  }
  return undefined;
}
