import type { LanguageModelV4 } from '@ai-sdk/provider';
import type { ModelApi } from '@harness-runtime/formats/internal';

interface Connection {
  /** What `/models` follows. */
  baseURL: string;
  apiKey?: string | undefined;
  fetch?: typeof fetch;
}

/** The AI SDK's model for an API. Options for Chat Completions go under the name `endpoint`. */
export async function openLanguageModel(
  api: ModelApi,
  id: string,
  connection: Connection,
): Promise<LanguageModelV4> {
  if (api === 'openai-chat') {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const features = { includeUsage: true, supportsStructuredOutputs: true };
    return createOpenAICompatible({ name: 'endpoint', ...connection, ...features })(id);
  }
  // With no key at all, a vendor's provider would send the one in the server's environment.
  const settings = { ...connection, apiKey: connection.apiKey || 'none' };
  if (api === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id);
  if (api === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(id);
  return (await import('@ai-sdk/google')).createGoogle(settings)(geminiModelName(id));
}

/** The name is part of a path, and must not lead to another route. */
export function geminiModelName(id: string): string {
  return encodeURIComponent(id.replace(/^models\//, ''));
}

/** A model that calls `answer` in place of the network. */
export function openOfflineModel(
  api: ModelApi,
  id: string,
  answer: (request: RequestInit) => Response,
): Promise<LanguageModelV4> {
  return openLanguageModel(api, id, {
    baseURL: 'https://endpoint.invalid/v1',
    fetch: async (_, request = {}) => answer(request),
  });
}
