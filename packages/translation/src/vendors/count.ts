import type { ModelApi } from '@harness-runtime/formats/internal';
import { fieldsOf } from './json.ts';

/** Whether the API has a route that counts tokens. Without one, a count is written as a call, to be measured and not sent. */
export function canCount(api: ModelApi): boolean {
  return api !== 'openai-chat';
}

/** The count in the parsed answer of such a route. */
export function readCount(body: unknown): number | undefined {
  const { input_tokens, totalTokens } = fieldsOf(body);
  const count = input_tokens ?? totalTokens;
  return typeof count === 'number' && Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}
