import { expect, test } from 'vitest';
import { z } from 'zod';
import { checkOutputSchema, validatedResult } from '../src/output-schema/check.ts';
import { compileOutputSchema } from '../src/output-schema/compile.ts';
// A schema that Pydantic 2.13 emitted, and a value that its model accepts.
import pydantic from './pydantic-sample.json' with { type: 'json' };

const Tree = z.object({
  get children() {
    return z.array(Tree);
  },
});

test.each([
  ['cents', z.number().multipleOf(0.01), [19.99, 0.07, 123456789.99], [19.995]],
  [
    'a local time',
    z.iso.datetime({ local: true }),
    ['2026-01-02T03:04:05', '2026-01-02T03:04'],
    ['2026-02-30T03:04:05'],
  ],
  ['a time', z.iso.time(), ['03:04', '03:04:05.6'], ['25:00']],
  ['a duration', z.iso.duration(), ['PT1.5S', 'P1W'], ['P']],
  ['a URL', z.url(), ['https://例え.jp/ä?q=[1]'], ['no url']],
  ['an address', z.email(), ["o'brien@example.com"], ['nobody']],
  [
    'formats of its own',
    z.tuple([z.nanoid(), z.base64(), z.emoji(), z.e164()]),
    [['V1StGXR8_Z5jdHi6B-myT', 'YQ==', '😀', '+15551234567']],
    [['', '', '', '']],
  ],
  ['a prefix', z.string().startsWith('a-').endsWith('!'), ['a-b!'], ['b!']],
  ['a pattern with no u flag', z.string().regex(/^[\w-.]+_@$/), ['a-b._@'], ['a']],
  [
    'metadata',
    z.object({ a: z.string().meta({ id: 'A', example: 'x', unit: 'kg' }) }),
    [{ a: 'x' }],
    [{ a: 1 }],
  ],
  ['a tree', Tree, [{ children: [{ children: [] }] }], [{ children: [{}] }]],
])('a schema from Zod judges as Zod does: %s', (_, schema, good, bad) => {
  for (const target of ['draft-2020-12', 'draft-7'] as const) {
    const validate = compileOutputSchema(z.toJSONSchema(schema, { target }));
    const judge = (value) => ({ value, zod: schema.safeParse(value).success, ours: validate(value) });
    for (const value of good) expect(judge(value)).toEqual({ value, zod: true, ours: true });
    for (const value of bad) expect(judge(value)).toEqual({ value, zod: false, ours: false });
  }
});

test('a schema from Pydantic accepts what its model accepts', () => {
  const validate = compileOutputSchema(pydantic.schema);
  validate(pydantic.value);
  expect(validate.errors).toBeNull();
  for (const wrong of [
    { pet: { kind: 'fox' } },
    { at: 'today' },
    { step: 0.25 },
    { code: 'ab' },
    { word: 'a b' },
    { u: 'x' },
  ])
    expect(validate({ ...pydantic.value, ...wrong }), JSON.stringify(wrong)).toBe(false);
});

test("Pydantic's multiple_of holds, and a short annotation is no misspelt keyword", () => {
  const validate = compileOutputSchema({ type: 'integer', multiple_of: 5, cost: 1 });
  expect([validate(10), validate(11)]).toEqual([true, false]);
});

test.each([
  ['item', 'items'],
  ['requierd', 'required'],
  ['min_length', 'minLength'],
  ['additionalproperties', 'additionalProperties'],
  ['maximun', 'maximum'],
])('a misspelt constraint is refused: %s', (word, meant) => {
  expect(() => compileOutputSchema({ properties: { a: { [word]: 1 } } })).toThrow(`Write "${meant}"`);
});

const fields = (count, schema) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, schema]));

test('200 references to a definition of 200 fields are taken, and hold', async () => {
  const schema = {
    $defs: { wide: { type: 'object', properties: fields(200, { type: 'string' }) } },
    properties: fields(200, { $ref: '#/$defs/wide' }),
  };
  await checkOutputSchema('a', schema);
  await expect(validatedResult('a', schema, { f199: { f199: 1 } }, undefined)).rejects.toThrow(
    'result/f199/f199 must be string',
  );
});

test("a pattern that backtracks holds up neither the event loop nor another tenant's check", async () => {
  // Both threads are started first, so that the race below is between the checks alone.
  await Promise.all(['a', 'b'].map((tenant) => checkOutputSchema(tenant, {})));
  const ended = [];
  const check = (tenant, text) =>
    validatedResult(tenant, { pattern: '^(\\w+\\s?)*$' }, text, undefined).then(
      () => ended.push(tenant),
      ({ message }) => ended.push(/could not be checked in 1000 ms/.exec(message)?.[0]),
    );
  await Promise.all([check('a', `${'word '.repeat(30)}!`), check('a', 'word'), check('b', 'word')]);
  expect(ended).toEqual(['b', 'could not be checked in 1000 ms', 'a']);
});
