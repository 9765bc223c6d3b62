import type { z } from 'zod';

/** Anything deeper is left to Zod, so that a cycle ends. */
const MAX_LEVELS = 64;

/**
 * Zod tries each kind of JSON in turn and words a fault for every miss, which takes 70 ms for the values of one request.
 * So the schema is run only to explain a value that `fits` does not take.
 */
export function withQuickCheck<Schema extends z.ZodType>(
  schema: Schema,
  fits: (value: unknown) => boolean,
): Schema {
  const { run } = schema._zod;
  schema._zod.run = (payload, context) => (fits(payload.value) ? payload : run(payload, context));
  return schema;
}

export function isJson(value: unknown, levels = MAX_LEVELS): boolean {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
    return true;
  if (!Array.isArray(value)) return isJsonObject(value, levels);
  return levels > 0 && value.findIndex((item) => !isJson(item, levels - 1)) < 0;
}

export function isJsonObject(value: unknown, levels = MAX_LEVELS): boolean {
  if (typeof value !== 'object' || !value || Object.getPrototypeOf(value) !== Object.prototype) return false;
  return levels > 0 && Object.keys(value).every((key) => isJson(Reflect.get(value, key), levels - 1));
}
