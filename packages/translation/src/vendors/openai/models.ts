import { openaiModelCapabilities } from '@ai-sdk/openai';
import { fieldsOf } from '../json.ts';
import { COMMON_LEVELS } from '../request/settings.ts';

/** Models that are newer than the SDK's catalogue, or that it lists under another date. */
const REASONING_MODEL = /^(o\d|gpt-([5-9]|\d\d)(?!.*-chat))/;

export interface OpenAiModel {
  /** None if it does not reason. */
  levels: readonly string[];
  reasonsWithTools: boolean;
}

/** Gives nothing for a model that is not OpenAI's. */
export function openAiModelOf(id: string, route: 'responses' | 'chat'): OpenAiModel | undefined {
  const listed = fieldsOf(fieldsOf(openaiModelCapabilities(id)?.endpoints)[route]).capabilities;
  if (!listed)
    return REASONING_MODEL.test(id)
      ? { levels: COMMON_LEVELS, reasonsWithTools: route === 'responses' }
      : undefined;
  const { reasoning, tools } = fieldsOf(listed);
  const { support, efforts } = fieldsOf(reasoning);
  return {
    levels: support !== true ? [] : Array.isArray(efforts) ? efforts : COMMON_LEVELS,
    reasonsWithTools: fieldsOf(tools).withReasoning !== false,
  };
}
