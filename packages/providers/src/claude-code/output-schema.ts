import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '@harness-runtime/protocol';
import { isObject } from '../shared/values.ts';

/** Well under the 128 KiB that Linux allows one argument. */
const MAX_ARGUMENT_BYTES = 100_000;

const SCHEMA_MAPS = new Set(['properties', '$defs', 'definitions']);
const SCHEMA_LISTS = new Set(['allOf', 'anyOf', 'oneOf']);
const SUBSCHEMAS = new Set(['items', 'additionalProperties', 'propertyNames', 'not']);
const READ_DIFFERENTLY = new Set(['multipleOf', 'format', 'pattern']);
const PLAIN_KEYWORDS = new Set([
  ...['$ref', 'type', 'enum', 'const', 'required', 'title', 'description', 'default', 'examples'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'pattern', 'format', 'minItems', 'maxItems', 'uniqueItems'],
]);

/**
 * Claude Code enforces an object schema of draft 7, and exits on a keyword that it does not know. Any other
 * schema is stated in the instructions, and the core checks the last message against it.
 */
export function planOutput(schema: JsonObject | undefined): { nativeSchema?: string; instructions?: string } {
  if (!schema) return {};
  const { $schema: _, ...bare } = schema;
  const text = JSON.stringify(bare);
  if (bare.type === 'object' && Buffer.byteLength(text) <= MAX_ARGUMENT_BYTES && fitsDraft7(bare)) {
    return { nativeSchema: JSON.stringify(relaxed(bare)) };
  }
  return {
    instructions: `Your last message must be one JSON value that fits this JSON Schema, with no other text and no code fence:\n${text}`,
  };
}

/** Claude Code would refuse values that the schema's author accepts, so these become words, and the core checks them. */
function relaxed(schema: Json): Json {
  if (!isObject(schema)) return schema;
  const kept: JsonObject = {};
  const rules: string[] = [];
  for (const [keyword, value] of Object.entries(schema as JsonObject)) {
    if (READ_DIFFERENTLY.has(keyword)) rules.push(`${keyword}: ${value}`);
    else if (SCHEMA_MAPS.has(keyword) && isObject(value))
      kept[keyword] = Object.fromEntries(
        Object.entries(value as JsonObject).map(([name, each]) => [name, relaxed(each)]),
      );
    else if (SCHEMA_LISTS.has(keyword) && Array.isArray(value)) kept[keyword] = value.map(relaxed);
    else kept[keyword] = SUBSCHEMAS.has(keyword) ? relaxed(value) : value;
  }
  if (rules.length > 0) kept.description = `${kept.description ?? ''} (${rules.join(', ')})`.trim();
  return kept;
}

function fitsDraft7(schema: Json | undefined): boolean {
  if (typeof schema === 'boolean') return true;
  if (!isObject(schema)) return false;
  return Object.entries(schema).every(([keyword, value]) => {
    // Under these, a looser part makes the whole stricter.
    if (
      (keyword === 'not' || keyword === 'oneOf') &&
      !isDeepStrictEqual([value].flat().map(relaxed), [value].flat())
    )
      return false;
    if (SCHEMA_MAPS.has(keyword)) return isObject(value) && Object.values(value).every(fitsDraft7);
    if (SCHEMA_LISTS.has(keyword)) return Array.isArray(value) && value.every(fitsDraft7);
    return SUBSCHEMAS.has(keyword) ? fitsDraft7(value) : PLAIN_KEYWORDS.has(keyword);
  });
}
