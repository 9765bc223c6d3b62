import type { JSONSchema7, LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import { isOpenAiAddress } from '@harness-runtime/formats/internal';
import type { Tool } from '../../neutral.ts';
import { isAnthropicAddress } from '../addresses.ts';
import { fieldsOf, mapKeys } from '../json.ts';
import { nameForVendor, parameterForVendor } from '../tool-names.ts';
import type { Target } from '../vendor.ts';
import { cacheMarkOf } from './cache-mark.ts';
import { asObjectSchema, forGemini, forGrammar, portableSchema } from './schemas.ts';

/** `strict` is left out: each vendor allows other schemas in its strict mode, and the harness checks the arguments. */
export function toolForVendor(tool: Tool, target: Target): LanguageModelV4FunctionTool {
  const rename = (name: string): string => parameterForVendor(target.api, name);
  const schema = asObjectSchema({ ...tool.inputSchema });
  schema.properties = mapKeys(fieldsOf(schema.properties), rename);
  if (Array.isArray(schema.required)) schema.required = schema.required.map(rename);
  return {
    type: 'function',
    name: nameForVendor(target.api, tool.name),
    description: tool.description?.toWellFormed() || undefined,
    // Last, since a reference may have led into what has just been moved.
    inputSchema: schemaForVendor(portableSchema(schema), target),
    providerOptions: cacheMarkOf(tool),
  };
}

export function schemaForVendor(schema: unknown, { api, baseUrl }: Target): JSONSchema7 {
  if (api === 'gemini') return forGemini(schema) as JSONSchema7;
  const isVendor = isOpenAiAddress(baseUrl) || isAnthropicAddress(baseUrl);
  return (isVendor ? schema : forGrammar(schema)) as JSONSchema7;
}
