import type { JsonObject } from '@harness-runtime/protocol';
import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { distance } from 'fastest-levenshtein';
import { addSchemaFormats, isMultipleOf, patternEngine } from './formats.ts';

/** A keyword that is not known is an annotation, unless it is one slip away from one of these, and so was meant to hold. */
const CONSTRAINTS =
  `type enum const required properties additionalProperties patternProperties items prefixItems uniqueItems pattern
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems anyOf oneOf allOf`.split(
    /\s+/,
  );

/** Throws for a schema that could not be applied in full. */
export function compileOutputSchema({ $schema, ...schema }: JsonObject): ValidateFunction {
  // An instance for each schema, so that one tenant's `$id` is never seen by another and nothing accumulates.
  const Validator = /draft-0[67]/.test(String($schema))
    ? Ajv
    : String($schema).includes('2019-09')
      ? Ajv2019
      : Ajv2020;
  const ajv = new Validator({
    strict: false,
    strictSchema: 'log',
    logger: { log() {}, error() {}, warn: refuseMisspelling },
    // Otherwise a definition is compiled anew for each reference to it.
    inlineRefs: false,
    code: { regExp: patternEngine, optimize: false },
  });
  addSchemaFormats(ajv, schema);
  // Zod writes the `id` of a schema's metadata, which Ajv would take for draft 4's.
  ajv.removeKeyword('id');
  ajv.removeKeyword('multipleOf').addKeyword({
    // Pydantic writes the second for a field that also has a validator.
    keyword: ['multipleOf', 'multiple_of'],
    type: 'number',
    validate: isMultipleOf,
    errors: false,
    error: { message: ({ schema }) => `must be multiple of ${schema}` },
  });
  if (schema.$async) throw new Error('$async is not JSON Schema');
  return ajv.compile(schema);
}

/** Ajv tells of an unknown keyword only through its log. */
function refuseMisspelling(warning: unknown): void {
  const word = /unknown keyword: "(.{4,40})"/.exec(String(warning))?.[1];
  if (!word) return;
  const plain = (text: string): string => text.toLowerCase().replaceAll('_', '');
  const letters = (text: string): string => [...plain(text)].sort().join('');
  // Too many short words, such as "cost", are one letter away from a keyword.
  const isNear = (keyword: string): boolean =>
    distance(plain(word), plain(keyword)) <= 1 && (word.length > 4 || keyword.startsWith(word));
  const meant = CONSTRAINTS.find((each) => isNear(each) || letters(word) === letters(each));
  if (meant)
    throw new Error(
      `"${word}" is not a keyword. Write "${meant}", or begin an annotation of your own with "x-"`,
    );
}
