import type { JSONSchema7 } from '@ai-sdk/provider';
import type { Fields, JsonObject } from '../fields.ts';
import { schemaAt } from '../schemas.ts';

const MAX_DEPTH = 100;
const KEPT = ['title', 'description', 'pattern', 'required', 'default', 'minimum', 'maximum', '$ref'];
/** Google's clients send these as strings. */
const COUNTS = ['minItems', 'maxItems', 'minLength', 'maxLength', 'minProperties', 'maxProperties'];

/** This API takes each schema in one of two fields: as JSON Schema, or in its own subset of OpenAPI. */
export function eitherSchema(holder: Fields, jsonKey: string, openApiKey: string): JSONSchema7 | undefined {
  const openApi = holder.object(openApiKey);
  return schemaAt(holder, jsonKey) ?? (openApi && fromOpenApi(openApi, 0));
}

function fromOpenApi(schema: Fields, depth: number): JsonObject {
  if (depth > MAX_DEPTH) schema.refuse('type', `is more than ${MAX_DEPTH} schemas deep`);
  const inner = (each: Fields): JsonObject => fromOpenApi(each, depth + 1);
  const converted: JsonObject = {};
  const types = (schema.strings('type') ?? [])
    .map((type) => type.toLowerCase())
    .filter((type) => type !== 'type_unspecified');
  const isNullable = schema.boolean('nullable') ?? false;
  if (isNullable && types.length > 0 && !types.includes('null')) types.push('null');
  if (types.length > 0) converted.type = types.length > 1 ? types : types[0];

  for (const key of KEPT) if (schema.get(key) !== undefined) converted[key] = schema.get(key);
  for (const key of COUNTS) if (schema.get(key) !== undefined) converted[key] = Number(schema.get(key));
  if (schema.get('format') && schema.get('format') !== 'enum') converted.format = schema.get('format');
  if (schema.get('example') !== undefined) converted.examples = [schema.get('example')];
  if (typeof schema.get('additionalProperties') === 'boolean')
    converted.additionalProperties = schema.get('additionalProperties');

  const values = schema.get('enum');
  if (Array.isArray(values)) {
    // The values are strings whatever the type is.
    const typed = types.includes('integer') || types.includes('number') ? values.map(Number) : values;
    converted.enum = isNullable ? [...typed, null] : typed;
  }
  const items = schema.object('items');
  if (items) converted.items = inner(items);
  const alternatives = schema.objects('anyOf').map(inner);
  if (alternatives.length > 0)
    converted.anyOf = isNullable ? [...alternatives, { type: 'null' }] : alternatives;
  for (const key of ['properties', '$defs']) {
    const members = schema.object(key);
    if (members)
      converted[key] = Object.fromEntries(members.members().map(([name, each]) => [name, inner(each)]));
  }
  return converted;
}
