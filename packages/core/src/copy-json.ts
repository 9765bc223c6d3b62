/** What `JSON.parse(JSON.stringify(value))` gives for plain data. Strings are shared, so their length costs nothing. */
export function copyJson<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyJson) as Value;
  const members = Object.keys(value).flatMap((key) => {
    const member = (value as Record<string, unknown>)[key];
    return member === undefined ? [] : [[key, copyJson(member)] as const];
  });
  return Object.fromEntries(members) as Value;
}
