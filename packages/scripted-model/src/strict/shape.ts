import { z } from 'zod';
import { VendorRefusal } from './vendor.ts';

export type Path = readonly PropertyKey[];

/** How one vendor words a field that does not fit its schema. */
export interface Wording {
  unknown(parent: Path, key: string): string;
  missing(path: Path): string;
  invalid(path: Path, problem: string): string;
}

export function refuse(message: string, status = 400): never {
  throw new VendorRefusal(status, message);
}

/** Refuses the body for its first field that does not fit. */
export function readShape<Shape extends z.ZodType>(
  shape: Shape,
  body: unknown,
  wording: Wording,
): z.output<Shape> {
  const { data, error } = shape.safeParse(body, { reportInput: true });
  const [issue] = error?.issues ?? [];
  if (!issue) return data as z.output<Shape>;
  if (issue.code === 'unrecognized_keys') refuse(wording.unknown(issue.path, issue.keys.join(', ')));
  refuse(
    issue.input === undefined ? wording.missing(issue.path) : wording.invalid(issue.path, issue.message),
  );
}

/** As in `messages[0].content`. */
export function bracketed(path: Path): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`))
    .join('');
}

/** Fields that the vendor knows, and whose values are not examined here. */
export function known<const Name extends string>(
  ...names: Name[]
): Record<Name, z.ZodOptional<z.ZodUnknown>> {
  return Object.fromEntries(names.map((name) => [name, z.unknown().optional()])) as Record<
    Name,
    z.ZodOptional<z.ZodUnknown>
  >;
}

/** A list of parts. A string stands for the list that `expand` makes of it. */
export function listOrString<Part extends z.ZodType>(
  part: Part,
  expand: (text: string) => object[],
): z.ZodType<z.output<Part>[]> {
  return z.preprocess((value) => (typeof value === 'string' ? expand(value) : value), z.array(part));
}

/** Gives an object with no `type` this one. */
export function typedAs<Shape extends z.ZodType>(type: string, shape: Shape): z.ZodType<z.output<Shape>> {
  return z.preprocess((value) => ({ ...Object(value), type: Object(value).type ?? type }), shape);
}

export const JsonObject = z.record(z.string(), z.unknown());

export function firstRepeated(values: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return values.find((value) => seen.has(value) || !seen.add(value));
}
