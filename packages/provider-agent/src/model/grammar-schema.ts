const MAX_REPETITIONS = 1000;
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'];
/** These hold a user's values, which may look like a schema. */
const VALUES = ['const', 'enum', 'default', 'examples'];
const NAMED_SCHEMAS = ['properties', '$defs', 'definitions'];

/**
 * A local server compiles each schema to a grammar, and llama.cpp refuses the whole request over most patterns and over
 * a large count. This moves them into the description. The tool, or the core, still checks the schema as it was written.
 */
export function forGrammar(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(forGrammar);
  if (typeof schema !== 'object' || schema === null) return schema;
  const kept: Record<string, unknown> = {};
  const moved: string[] = [];
  for (const [key, value] of Object.entries(schema)) {
    if (key === 'pattern' || (COUNTS.includes(key) && value > MAX_REPETITIONS))
      moved.push(`${key}: ${value}`);
    else if (NAMED_SCHEMAS.includes(key))
      kept[key] = Object.fromEntries(
        Object.entries(value ?? {}).map(([name, each]) => [name, forGrammar(each)]),
      );
    else kept[key] = VALUES.includes(key) ? value : forGrammar(value);
  }
  if (moved.length > 0)
    kept.description = [kept.description, `(${moved.join(', ')})`].filter(Boolean).join(' ');
  return kept;
}
