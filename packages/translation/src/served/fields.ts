import { RequestError } from './served-api.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * One object of a request. A field is checked when it is read, so nothing is copied, and a block of an unknown type
 * needs no schema. A field that is null counts as absent.
 */
export class Fields {
  readonly value: JsonObject;
  readonly #parent: Fields | undefined;
  readonly #key: string;
  readonly #takesSnakeCase: boolean;

  private constructor(value: JsonObject, parent: Fields | undefined, key: string, takesSnakeCase: boolean) {
    this.value = value;
    this.#parent = parent;
    this.#key = key;
    this.#takesSnakeCase = takesSnakeCase;
  }

  /** With `takesSnakeCase`, `inlineData` also finds `inline_data`. */
  static of(body: unknown, { takesSnakeCase = false } = {}): Fields {
    if (!isObject(body)) throw new RequestError('The request must be a JSON object.');
    return new Fields(body, undefined, '', takesSnakeCase);
  }

  get(key: string): unknown {
    return this.value[key] ?? (this.#takesSnakeCase ? this.value[snakeCase(key)] : undefined) ?? undefined;
  }

  /** The keys that have a value, in camel case where both cases are taken. */
  keys(): string[] {
    const keys = Object.keys(this.value).filter((key) => this.value[key] != null);
    if (!this.#takesSnakeCase) return keys;
    return keys.map((key) => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()));
  }

  string(key: string): string | undefined {
    const value = this.get(key);
    return value === undefined || typeof value === 'string' ? value : this.refuse(key, 'must be a string');
  }

  number(key: string): number | undefined {
    const value = this.get(key);
    return value === undefined || typeof value === 'number' ? value : this.refuse(key, 'must be a number');
  }

  boolean(key: string): boolean | undefined {
    const value = this.get(key);
    return value === undefined || typeof value === 'boolean' ? value : this.refuse(key, 'must be a boolean');
  }

  object(key: string): Fields | undefined {
    const value = this.get(key);
    return value === undefined ? undefined : this.#child(value, key);
  }

  objects(key: string): Fields[] {
    return this.#array(key).map((item, index) => this.#child(item, `${key}[${index}]`));
  }

  /** For an object whose keys are the sender's own names, and whose values are objects. */
  members(): [string, Fields][] {
    return Object.entries(this.value).map(([name, value]) => [name, this.#child(value, name)]);
  }

  /** One string counts as a list of one. */
  strings(key: string): string[] | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    const items: unknown[] = [value].flat();
    return items.every((item) => typeof item === 'string')
      ? items
      : this.refuse(key, 'must hold only strings');
  }

  /** Content, where a string is short for one part of the type `text`. */
  parts(key: string): Fields[] {
    const value = this.get(key);
    return typeof value === 'string' ? [this.#child({ type: 'text', text: value }, key)] : this.objects(key);
  }

  requiredString(key: string): string {
    return this.string(key) ?? this.refuse(key, 'is required');
  }

  requiredObject(key: string): Fields {
    return this.object(key) ?? this.refuse(key, 'is required');
  }

  requiredObjects(key: string): Fields[] {
    return this.get(key) === undefined ? this.refuse(key, 'is required') : this.objects(key);
  }

  refuse(key: string, rule: string): never {
    throw new RequestError(`The field ${this.#pathTo(key)} ${rule}.`);
  }

  #array(key: string): unknown[] {
    const value = this.get(key) ?? [];
    return Array.isArray(value) ? value : this.refuse(key, 'must be a list');
  }

  #child(value: unknown, key: string): Fields {
    if (!isObject(value)) this.refuse(key, 'must be an object');
    return new Fields(value, this, key, this.#takesSnakeCase);
  }

  #pathTo(key: string): string {
    return this.#parent ? `${this.#parent.#pathTo(this.#key)}.${key}` : key;
  }
}

/** Its keys come from this package, never from a request, so it stays small. */
const snakeCases = new Map<string, string>();

function snakeCase(key: string): string {
  const spelled = snakeCases.get(key) ?? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  snakeCases.set(key, spelled);
  return spelled;
}
