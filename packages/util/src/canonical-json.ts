import { createHash } from 'node:crypto';

/** JSON text that is equal for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return partsOf(value, []).join('');
}

export function digest(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('base64url');
}

/** They are joined once, or a large text would be copied at each level that holds it. */
function partsOf(value: unknown, parts: string[]): string[] {
  if (typeof value !== 'object' || value === null) parts.push(JSON.stringify(value));
  else if (Array.isArray(value)) {
    parts.push('[');
    for (const [at, item] of value.entries()) {
      if (at > 0) parts.push(',');
      partsOf(item, parts);
    }
    parts.push(']');
  } else {
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    parts.push('{');
    for (const [at, [key, member]] of members.sort(([a], [b]) => (a < b ? -1 : 1)).entries()) {
      parts.push(`${at > 0 ? ',' : ''}${JSON.stringify(key)}:`);
      partsOf(member, parts);
    }
    parts.push('}');
  }
  return parts;
}
