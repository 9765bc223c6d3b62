/**
 * A type, reduced to what its users can rely on.
 * - A string is a primitive, a `'literal'`, another library's type, or `$Name` for an entry of `shapes`.
 * - A list is a union.
 * - A map has members: `name`, `name?` or `[string]`; `Promise<0>` for a type argument; and `()` or `new ()` for a
 *   signature, whose own members are `0`, `1?`, `...?` and `returns`.
 */
export type Shape = string | Shape[] | Members;

export interface Members {
  [key: string]: Shape;
}

export interface PublicTypes {
  /** By entry point, then by `name` for a value and `type Name` for a type. */
  exports: Record<string, Members>;
  shapes: Members;
}

export function isMembers(shape: Shape): shape is Members {
  return typeof shape === 'object' && !Array.isArray(shape);
}

export function mapMembers(members: Members, change: (shape: Shape) => Shape): Members {
  return Object.fromEntries(Object.entries(members).map(([key, shape]) => [key, change(shape)]));
}
