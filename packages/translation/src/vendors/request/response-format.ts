import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import { isOpenAiAddress } from '@harness-runtime/formats/internal';
import type { CallTerms } from '../../neutral.ts';
import type { Target } from '../vendor.ts';
import { portableSchema } from './schemas.ts';
import { schemaForVendor } from './tools.ts';

interface OutputRequest {
  responseFormat?: LanguageModelV4CallOptions['responseFormat'];
  /** For the system text, where the endpoint cannot hold the reply to the schema. */
  instruction?: string;
}

/** How to ask this endpoint for structured output. */
export function outputRequestOf({ responseFormat, tools, model }: CallTerms, target: Target): OutputRequest {
  if (responseFormat?.type !== 'json') return {};
  const { api, baseUrl } = target;
  const anyJson = tools.length === 0 && api !== 'anthropic' ? ({ type: 'json' } as const) : undefined;
  const instruction = 'Your final answer must be JSON alone, with no other text and no code fence.';
  if (!responseFormat.schema) return { responseFormat: anyJson, instruction };
  const schema = portableSchema(responseFormat.schema);
  const inWords = `${instruction} It must fit this JSON Schema: ${JSON.stringify(schema)}`;
  if (api !== 'gemini' && (schema.type !== 'object' || schema.anyOf || schema.oneOf || schema.allOf))
    return { instruction: inWords };
  // An open model's server holds every reply to the schema, so the model could call no tool. DeepSeek takes no schema.
  const isOpenModel = api === 'openai-chat' && !isOpenAiAddress(baseUrl) && !/^(gpt-\d|o\d)/.test(model);
  if (isOpenModel && (tools.length > 0 || /deepseek/i.test(model)))
    return { responseFormat: anyJson, instruction: inWords };
  const name = responseFormat.name?.replace(/[^\w-]/g, '_').slice(0, 64) || undefined;
  return { responseFormat: { ...responseFormat, name, schema: schemaForVendor(schema, target) } };
}
