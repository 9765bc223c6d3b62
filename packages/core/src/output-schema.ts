import { runInNewContext } from 'node:vm';
import { type EventData, type Json, type JsonObject, ProtocolError } from '@harness-runtime/protocol';
import { exceedsDepth, MAX_JSON_DEPTH } from '@harness-runtime/protocol/internal';
import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { distance } from 'fastest-levenshtein';
import { messageOf } from './errors.ts';
import { MAX_MESSAGE_LENGTH } from './limits.ts';
import { addSchemaFormats, isMultipleOf, patternEngine } from './schema-formats.ts';

type Message = EventData<'output.text.done'>;

const MAX_VALIDATION_MS = 1000;
const CODE_FENCE = /^```(?:json)?\s*\n([\s\S]*)\n```$/;

/** A keyword that is not known is an annotation, unless it is one slip away from one of these, and so was meant to hold. */
const CONSTRAINTS =
  `type enum const required properties additionalProperties patternProperties items prefixItems uniqueItems pattern
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems anyOf oneOf allOf`.split(
    /\s+/,
  );

/** Throws VALIDATION_ERROR for a schema that could not be applied in full. */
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
    code: { regExp: patternEngine },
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
  try {
    if (schema.$async) throw new Error('$async is not JSON Schema');
    return ajv.compile(schema);
  } catch (cause) {
    const message = `Invalid request: config.outputSchema: ${messageOf(cause)}.`;
    throw new ProtocolError('VALIDATION_ERROR', message, { cause });
  }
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

/** The provider's own result if it gave one, else its last message read as JSON. Throws OUTPUT_INVALID. */
export function validatedResult(
  schema: JsonObject,
  given: Json | undefined,
  lastMessage: Message | undefined,
): Json {
  const result = given === undefined ? parseMessage(lastMessage) : given;
  if (exceedsDepth(result, MAX_JSON_DEPTH))
    throw invalid(`it is nested deeper than ${MAX_JSON_DEPTH} levels`);
  const validate = compileOutputSchema(schema);
  if (withinTimeLimit(() => validate(result))) return result as Json;
  const issues = (validate.errors ?? []).slice(0, 10).map(({ instancePath, message }) => ({
    path: instancePath,
    message: message ?? 'is not valid',
  }));
  throw invalid(issues.map(({ path, message }) => `result${path} ${message}`).join('; '), { issues });
}

/** A `pattern` as ordinary as `^(\w+\s?)*$` can backtrack for hours, on the one thread that serves everybody. */
function withinTimeLimit(check: () => boolean): boolean {
  try {
    return runInNewContext('check()', { check }, { timeout: MAX_VALIDATION_MS });
  } catch {
    throw invalid(
      `it could not be checked in ${MAX_VALIDATION_MS} ms, so simplify the schema's patterns and references`,
    );
  }
}

function parseMessage(message: Message | undefined): Json {
  if (message === undefined) throw invalid('the agent sent no result');
  if (message.truncated)
    throw invalid(`the agent's last message is longer than ${MAX_MESSAGE_LENGTH} characters`);
  const text = message.text.trim();
  try {
    return JSON.parse(CODE_FENCE.exec(text)?.[1] ?? text);
  } catch {
    throw invalid("the agent's last message is not JSON");
  }
}

function invalid(why: string, details?: JsonObject): ProtocolError {
  const message = `The result does not fit outputSchema: ${why}. Try again, or say more of the form in the input.`;
  return new ProtocolError('OUTPUT_INVALID', message, { details });
}
