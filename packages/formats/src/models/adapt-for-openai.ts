import { defaultModel } from './default-models.ts';

/** Changes a request of Chat Completions that OpenAI's own endpoint is known to refuse. */
export function adaptForOpenAi(body: Record<string, unknown>): Record<string, unknown> {
  // OpenAI's current models take only the newer name. The default model takes tools only without reasoning.
  const { max_tokens, ...rest } = body;
  const cannotReason = body.model === defaultModel('openai-chat') && body.tools !== undefined;
  return {
    max_completion_tokens: max_tokens,
    ...rest,
    ...(cannotReason && { reasoning_effort: undefined }),
  };
}
