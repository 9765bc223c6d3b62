import { isMembers, type Members, mapMembers, type PublicTypes, type Shape } from './shape.ts';

/** A shape that is used twice is still written out in both places if it is no longer than this. */
const SHORT = 60;

/** Holds each distinct shape once, under a `#number`, and at the end gives names to those that need one. */
export class ShapeTable {
  readonly #shapes = new Map<string, Shape>();
  readonly #byText = new Map<string, string>();
  readonly #hints = new Map<string, string>();
  #count = 0;

  /** For a type that contains itself, and so is referred to before it is known. */
  reserve(): string {
    return `#${this.#count++}`;
  }

  add(shape: Shape, hint: string, reserved?: string): Shape {
    if (typeof shape === 'string') return shape;
    const text = JSON.stringify(shape);
    const id = reserved ?? this.#byText.get(text) ?? this.reserve();
    if (!this.#shapes.has(id)) this.#hints.set(id, hint);
    this.#shapes.set(id, shape);
    this.#byText.set(text, id);
    return id;
  }

  finish(exports: Record<string, Members>): PublicTypes {
    const uses = new Map<string, number>();
    const count = (shape: Shape): void => {
      if (typeof shape !== 'string') {
        Object.values(shape).forEach(count);
        return;
      }
      uses.set(shape, (uses.get(shape) ?? 0) + 1);
      const held = this.#shapes.get(shape);
      if (held && uses.get(shape) === 1) count(held);
    };
    count(exports);

    const exported = new Map<Shape, string>();
    for (const [key, shape] of Object.values(exports).flatMap(Object.entries<Shape>)) {
      if (key.startsWith('type ') && !exported.has(shape)) exported.set(shape, key.slice('type '.length));
    }

    const names = new Map<string, string>();
    const shapes: Members = {};
    const write = (shape: Shape): Shape => {
      if (Array.isArray(shape)) return shape.map(write);
      if (isMembers(shape)) return mapMembers(shape, write);
      const held = this.#shapes.get(shape);
      if (!held) return shape;
      const text = JSON.stringify(held);
      if (uses.get(shape) === 1 || (text.length <= SHORT && !text.includes('"#'))) return write(held);
      if (!names.has(shape)) {
        const hint = exported.get(shape) ?? this.#hints.get(shape);
        let name = `$${hint}`;
        for (let suffix = 2; name in shapes; suffix++) name = `$${hint}${suffix}`;
        names.set(shape, name);
        shapes[name] = 'never';
        shapes[name] = write(held);
      }
      return names.get(shape) as string;
    };
    const written = Object.entries(exports).map(([entry, members]) => [entry, mapMembers(members, write)]);
    return {
      exports: Object.fromEntries(written),
      shapes: Object.fromEntries(Object.entries(shapes).sort(([a], [b]) => (a < b ? -1 : 1))),
    };
  }
}
