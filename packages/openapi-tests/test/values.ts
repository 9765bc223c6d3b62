import { join } from 'node:path';
import fc from 'fast-check';

/** None is an address, a command or a path that leaves its folder: `confine` alone supplies those. */
const PLAIN_TEXTS = ['a', 'notes', 'mock', 'b-2', 'QUJD', '2026-01-31', '2026-01-31T09:30:00Z', '7'];
/** Too varied to compress into an index entry, and short enough that four fit in the 16 KiB of a request's head. */
const LONG_TEXT = Array.from({ length: 300 }, (_, at) =>
  Math.sin(at + 1)
    .toString(36)
    .slice(-10),
)
  .join('')
  .replaceAll('.', '');
const ODD_TEXTS = [
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    'a\udfffb',
    '😀é',
    'a\r\nb',
    '\u2028',
    '%',
    '%00',
    '\'"\\',
    'a:b',
    'a/b',
  ],
  ...['__proto__', 'constructor', 'toString', '-1', '1e999', '9'.repeat(30), 'x'.repeat(300), LONG_TEXT],
  ...['0000-01-01', '9999-12-31T23:59:59-23:59', '0000-01-01T00:00:00+23:59'],
];
const ODD_NUMBERS = [0, -1, 0.5, 2 ** 31 - 1, 2 ** 31, 2 ** 53 - 1, 2 ** 63, 1e308, 5e-324];
const nested = (depth) => JSON.rawJSON(`"nested:${depth}"`);
const ODD_VALUES = [null, true, [], {}, [null], JSON.rawJSON('1e999'), ...[55, 62, 70, 20_000].map(nested)];

export const isRecord = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);

/** Nesting is spelt out last, since the deepest would overflow the stack of `JSON.stringify`. */
export const toJson = (value) =>
  JSON.stringify(value).replace(/"nested:(\d+)"/g, (_, depth) => '['.repeat(depth) + ']'.repeat(depth));

export function seededDice(seed) {
  const rolls = fc.sample(fc.noBias(fc.infiniteStream(fc.nat(9999))), { seed, numRuns: 1 })[0];
  return {
    pick: (choices) => choices[rolls.next().value % choices.length],
    chance: (share) => rolls.next().value < share * 10_000,
  };
}

/** Gives values that mostly fit a schema. Each part has the chance `oddness` of being one that may well not. */
export function sampler({ pick, chance }, { resolve, faultOf }, known, oddness) {
  const text = () => pick(chance(oddness * 3) ? ODD_TEXTS : PLAIN_TEXTS);
  const some = (least, make) => Array.from({ length: least + pick([0, 1, 1, 2]) }, make);

  function object(schema, depth) {
    const { properties = {}, required = [], additionalProperties } = schema;
    const wanted = (name) =>
      required.includes(name) ? !chance(oddness / 3) : chance(name === 'providerId' ? 0.8 : 0.25);
    const entries = Object.entries(properties)
      .filter(([name]) => wanted(name))
      .map(([name, field]) => [name, sample(field, name, depth + 1)]);
    const isMap = !schema.properties && depth < 6;
    if (isMap || chance(oddness / 3))
      entries.push(...some(0, () => [text(), sample(additionalProperties || {}, '', depth + 1)]));
    return Object.fromEntries(entries);
  }

  function sample(given, name = '', depth = 0) {
    if (chance(oddness / 2)) return pick(pick([ODD_TEXTS, ODD_NUMBERS, ODD_VALUES]));
    const schema = resolve(given);
    if (Object.hasOwn(known, name) && !chance(oddness * 2)) {
      const value = pick(known[name]);
      if (!faultOf(given, value)) return value;
    }
    if (schema.enum || 'const' in schema) return pick(schema.enum ?? [schema.const]);
    const branches = schema.properties
      ? undefined
      : (schema.anyOf ?? schema.oneOf ?? schema.allOf?.slice(0, 1));
    if (branches) return sample(pick(branches), name, depth);
    switch (pick([schema.type ?? ['string', 'number', 'object']].flat())) {
      case 'object':
        return object(schema, depth);
      case 'array':
        return depth > 8 ? [] : some(schema.minItems ?? 0, () => sample(schema.items ?? {}, name, depth + 1));
      case 'integer':
      case 'number':
        return chance(oddness * 3)
          ? pick(ODD_NUMBERS)
          : pick([schema.minimum ?? 1, 100, schema.maximum ?? 5]);
      case 'boolean':
        return chance(0.5);
      case 'null':
        return null;
      default:
        return Array.from({ length: 6 }, text).find((value) => !faultOf(given, value)) ?? text();
    }
  }
  return { sample, text };
}

/** Whatever was generated for a field that the server might fetch, open or run, it gets the test's own. */
export function confine(value, { receiver, repository }) {
  const workspace = (given) =>
    given?.git ? { git: { url: repository, ref: given.git.ref } } : { path: repository };
  const pinned = {
    url: () => receiver.url,
    baseUrl: () => receiver.url,
    image_url: () => 'data:image/png;base64,QUJD',
    command: () => join(repository, 'no-such-program'),
    setup: (given) =>
      Array.isArray(given) ? given.map((each) => (typeof each === 'string' ? 'true' : each)) : given,
    workspace,
  };
  const visit = (node) => {
    if (Array.isArray(node)) return node.map(visit);
    if (!isRecord(node)) return node;
    // An endpoint with no address would be its vendor's.
    const fields = 'api' in node ? { ...node, baseUrl: '' } : node;
    return Object.fromEntries(
      Object.entries(fields).map(([name, child]) => [
        name,
        Object.hasOwn(pinned, name) ? pinned[name](child) : visit(child),
      ]),
    );
  };
  return visit(value);
}
