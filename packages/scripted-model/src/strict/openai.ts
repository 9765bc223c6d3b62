// What OpenAI's two APIs have in common.
import { z } from 'zod';
import { hasOpenObject, hasType, malformation, propertiesOf, type Schema, schemasIn } from './json-schema.ts';
import { bracketed, JsonObject, known, refuse, type Wording } from './shape.ts';

export const WORDING: Wording = {
  unknown: (parent, key) => `Unknown parameter: '${bracketed([...parent, key])}'.`,
  missing: (path) => `Missing required parameter: '${bracketed(path)}'.`,
  invalid: (path, problem) => `Invalid '${bracketed(path)}': ${problem}.`,
};

export const Name = z.string().regex(/^[a-zA-Z0-9_-]+$/, "expected a string that matches '^[a-zA-Z0-9_-]+$'");
export const Effort = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']).nullish();
export const ImageUrl = z
  .string()
  .regex(
    /^(https?:\/\/|data:image\/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/])/,
    'expected the URL of an image',
  );

export const FUNCTION_FIELDS = {
  name: Name.max(64),
  description: z.string().nullish(),
  parameters: JsonObject.nullish(),
  strict: z.boolean().nullish(),
};
export const FORMAT_FIELDS = {
  name: Name.max(64),
  description: z.string().optional(),
  schema: JsonObject,
  strict: z.boolean().nullish(),
};
export const REQUEST_FIELDS = {
  model: z.string().min(1),
  stream: z.boolean().nullish(),
  store: z.boolean().nullish(),
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  prompt_cache_key: z.string().max(64).nullish(),
  safety_identifier: z.string().max(64).nullish(),
  metadata: z.record(z.string().max(64), z.string().max(512)).nullish(),
  ...known(
    'moderation',
    'prompt_cache_options',
    'prompt_cache_retention',
    'service_tier',
    'top_logprobs',
    'user',
  ),
};

interface Declared {
  name: string;
  strict?: boolean | null | undefined;
}

export function checkFunction({
  name,
  strict,
  parameters,
}: Declared & { parameters?: Schema | null | undefined }): void {
  const fault = parameters && Object.keys(parameters).length > 0 && faultOf(parameters, strict);
  if (fault) refuse(`Invalid schema for function '${name}': ${fault}.`);
}

export function checkFormat({ name, strict, schema }: Declared & { schema: Schema }): void {
  const fault = faultOf(schema, strict);
  if (fault) refuse(`Invalid schema for response_format '${name}': ${fault}.`);
}

function faultOf(root: Schema, strict: Declared['strict']): string | undefined {
  const malformed = malformation(root);
  if (malformed) return malformed;
  if (root.type !== 'object' || ['oneOf', 'anyOf', 'allOf', 'enum', 'not'].some((key) => key in root))
    return "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level";
  const schemas = schemasIn(root);
  if (schemas.some((schema) => hasType(schema, 'array') && !('items' in schema)))
    return 'array schema missing items';
  if (!strict) return undefined;
  if (hasOpenObject(root)) return "'additionalProperties' is required to be supplied and to be false";
  for (const schema of schemas) {
    const optional = propertiesOf(schema).find((key) => ![schema.required].flat().includes(key));
    if (optional) return `'required' must include every key in properties. Missing '${optional}'`;
    const keyword = ['oneOf', 'allOf', 'not', 'if', 'propertyNames'].find((key) => key in schema);
    if (keyword) return `'${keyword}' is not permitted`;
  }
  return undefined;
}

/** `said` is everything in the prompt. */
export function checkJsonIsNamed(said: unknown): void {
  if (!/json/i.test(JSON.stringify(said)))
    refuse("The prompt must contain the word 'json' in some form, to use a format of type 'json_object'.");
}
