export type Schema = Record<string, unknown>;

const TYPES: unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const MAPS = ['properties', '$defs', 'definitions'];
const MEMBERS = ['items', 'prefixItems', 'anyOf', 'oneOf', 'allOf', 'not', 'additionalProperties'];
const NUMBERS = ['minimum', 'maximum', 'minItems', 'maxItems', 'minLength', 'maxLength'];

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The schema and every schema within it. */
export function schemasIn(root: Schema): Schema[] {
  const found = [root];
  for (const schema of found) {
    const mapped = MAPS.flatMap((key) => Object.values(Object(schema[key])));
    found.push(...[...mapped, ...MEMBERS.flatMap((key) => schema[key])].filter(isSchema));
  }
  return found;
}

export function hasType({ type }: Schema, wanted: string): boolean {
  return [type].flat().includes(wanted);
}

export function propertiesOf({ properties }: Schema): string[] {
  return Object.keys(Object(properties));
}

/** Why it is no JSON Schema, if it is none. Gemini's own form, with `OBJECT` and its counts in quotes, is none. */
export function malformation(root: Schema): string | undefined {
  for (const schema of schemasIn(root)) {
    const type = [schema.type ?? []].flat().find((each) => !TYPES.includes(each));
    if (type !== undefined) return `${JSON.stringify(type)} is not a type`;
    const count = NUMBERS.find((key) => key in schema && typeof schema[key] !== 'number');
    if (count) return `'${count}' is not a number`;
    if ('required' in schema && !Array.isArray(schema.required)) return "'required' is not an array";
  }
  return undefined;
}

/** Whether some object in it allows properties that it does not list. */
export function hasOpenObject(root: Schema): boolean {
  return schemasIn(root).some((schema) => hasType(schema, 'object') && schema.additionalProperties !== false);
}
