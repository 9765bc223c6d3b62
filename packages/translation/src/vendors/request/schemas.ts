import { unescape as unescapeUri } from 'node:querystring';
import { RequestError } from '../../served/served-api.ts';
import { type Fields, fieldsOf, isFields, listOf, textOf } from '../json.ts';

const MAX_REPETITIONS = 1000;
/** Of the references and unions that the parameters of a tool are gathered from. */
const MAX_MERGED_DEPTH = 16;
const MAX_NAMED_CHOICES = 16;
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'];
/** These hold a user's values, which may look like a schema. */
const VALUES = ['const', 'enum', 'default', 'examples'];
/** These may be quoted in a description. A quote inside a quote would double its backslashes at each level. */
const QUOTED = ['propertyNames', 'pattern', 'format'];
const NAMED_SCHEMAS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas'];
const UNIONS = ['anyOf', 'oneOf'];
const STRICT_KEYWORDS =
  /^(type|properties|required|additionalProperties|items|enum|const|anyOf|\$ref|\$defs|description|title)$/;

/** Copies a schema. `change` gets the copy of each schema in it, the innermost first, and may change it in place. */
function mapSchema(schema: unknown, change: (schema: Fields) => Fields): unknown {
  if (Array.isArray(schema)) return schema.map((each) => mapSchema(each, change));
  if (!isFields(schema)) return schema;
  const copy = { ...schema };
  for (const [key, value] of Object.entries(schema)) {
    if (NAMED_SCHEMAS.includes(key)) {
      const named = Object.entries(fieldsOf(value));
      copy[key] = Object.fromEntries(named.map(([name, each]) => [name, mapSchema(each, change)]));
    } else if (typeof value === 'object' && !VALUES.includes(key) && !QUOTED.includes(key))
      copy[key] = mapSchema(value, change);
  }
  return change(copy);
}

/** The model still reads what is moved, and the tool still checks the schema as it was written. */
function moveToDescription(schema: Fields, isMoved: (key: string, value: unknown) => boolean): Fields {
  const moved = Object.entries(schema).filter(([key, value]) => isMoved(key, value));
  if (moved.length === 0) return schema;
  for (const [key] of moved) delete schema[key];
  const words = moved.map(([key, value]) => `${key}: ${textOf(value) || JSON.stringify(value)}`);
  schema.description = [schema.description, `(${words.join(', ')})`].filter(Boolean).join(' ');
  return schema;
}

/**
 * A local server compiles each schema to a grammar, and llama.cpp refuses the whole request over most patterns and over
 * a large count.
 */
export function forGrammar(schema: unknown): unknown {
  const isRefused = (key: string, value: unknown): boolean =>
    key === 'pattern' || (COUNTS.includes(key) && Number(value) > MAX_REPETITIONS);
  return mapSchema(schema, (each) => moveToDescription(each, isRefused));
}

/** Gemini takes few formats, nothing beside a reference, and no required name that is not a property. */
export function forGemini(schema: unknown): unknown {
  return mapSchema(schema, (each) => {
    const { $ref, ...rest } = moveToDescription(
      each,
      (key, value) => key === 'format' && value !== 'date-time',
    );
    const { properties, required } = rest;
    if (isFields(properties) && Array.isArray(required))
      rest.required = required.filter((name) => Object.hasOwn(properties, name));
    if ($ref === undefined) return rest;
    return Object.keys(rest).length > 0 ? { ...rest, anyOf: [{ $ref }] } : { $ref };
  });
}

/** Rewrites what belongs to older drafts, or what some vendor refuses wherever it stands. */
export function portableSchema(root: unknown): Fields {
  const portable = mapSchema(root, ({ $schema, $id, $comment, ...schema }) => {
    if (typeof schema.$ref === 'string' && !resolve(schema.$ref, root)) delete schema.$ref;
    if (!Array.isArray(schema.required)) delete schema.required;
    if (Array.isArray(schema.items)) schema.items = schema.items.length > 0 ? { anyOf: schema.items } : {};
    if ([schema.type].flat().includes('array')) schema.items ??= {};
    return moveToDescription(
      schema,
      (key, value) => key === 'propertyNames' || (key.startsWith('exclusiveM') && typeof value === 'boolean'),
    );
  });
  return fieldsOf(portable);
}

/** The parameters of a tool must be one plain object, with `properties` even if it has none. */
export function asObjectSchema(root: Fields): Fields {
  const { $ref, allOf, anyOf, oneOf, ...rest } = root;
  const { properties, required } = membersOf(root, root, new Set());
  const schema: Fields = { ...rest, type: 'object', properties };
  if (required.length > 0) schema.required = required;
  const branches = listOf(anyOf ?? oneOf);
  const named = branches.length > MAX_NAMED_CHOICES ? [] : branches;
  const choices = named.map((each) => membersOf(each, root, new Set()).required.join(', '));
  if (new Set(choices).size > 1 && !choices.includes(''))
    schema.description = `${textOf(rest.description)} Give one of these sets: ${choices.join('; ')}.`.trim();
  return moveToDescription(schema, (key) => ['enum', 'const', 'not'].includes(key));
}

/** Every property that the schema allows in any of its branches, and those that all of them require. */
function membersOf(
  schema: Fields,
  root: Fields,
  entered: Set<Fields>,
  depth = 0,
): { properties: Fields; required: string[] } {
  if (entered.has(schema)) return { properties: {}, required: [] };
  if (depth > MAX_MERGED_DEPTH)
    throw new RequestError(
      `The parameters of a tool lie behind more than ${MAX_MERGED_DEPTH} references or unions.`,
    );
  entered.add(schema);
  const of = (schemas: unknown) => listOf(schemas).map((each) => membersOf(each, root, entered, depth + 1));
  const parts = of([resolve(textOf(schema.$ref), root), ...listOf(schema.allOf)]);
  const branches = UNIONS.flatMap((key) => of(schema[key]));
  const forms = new Map<string, Map<string, unknown>>();
  for (const { properties } of [...parts, ...branches]) {
    for (const [name, form] of Object.entries(properties))
      forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form));
  }
  const merged = [...forms].map(([name, each]) => {
    const all = [...each.values()];
    return [name, all.length > 1 ? { anyOf: all } : all[0]];
  });
  const demands = branches.map((each) => new Set(each.required));
  const required = [
    ...(Array.isArray(schema.required) ? schema.required : []),
    ...parts.flatMap((part) => part.required),
    ...(branches[0]?.required.filter((name) => demands.every((each) => each.has(name))) ?? []),
  ];
  return {
    properties: { ...Object.fromEntries(merged), ...fieldsOf(schema.properties) },
    required: [...new Set(required)],
  };
}

/** Follows a reference within the schema. */
function resolve(reference: string, root: unknown): Fields | undefined {
  const [start, ...steps] = reference.split('/');
  let found = start === '#' ? root : undefined;
  for (const step of steps) {
    const key = unescapeUri(step).replaceAll('~1', '/').replaceAll('~0', '~');
    found = typeof found === 'object' && found !== null ? Reflect.get(found, key) : undefined;
  }
  return isFields(found) ? found : undefined;
}

/** Whether OpenAI's strict mode takes the schema: every object is closed, and has no optional property. */
export function isStrictSchema(schema: unknown): boolean {
  let isStrict = true;
  mapSchema(schema, (each) => {
    const { type, properties, required, additionalProperties, anyOf, $ref } = each;
    const keys = Object.keys(each);
    isStrict &&=
      keys.every((key) => STRICT_KEYWORDS.test(key)) && ($ref ? keys.length === 1 : !!(type ?? anyOf));
    if ([type].flat().includes('object')) {
      const names = new Set(Array.isArray(required) ? required : []);
      isStrict &&=
        additionalProperties === false && Object.keys(fieldsOf(properties)).every((name) => names.has(name));
    }
    return each;
  });
  return isStrict;
}
