import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { ROUTES, validateRequest } from '../src/index.ts';
import { JsonGauge, JsonSchema } from '../src/internal.ts';

const childrenOf = (value) =>
  typeof value === 'object' && value !== null ? Object.values(value) : undefined;
const valuesIn = (value) => (childrenOf(value) ?? []).reduce((sum, child) => sum + valuesIn(child), 1);
const depthOf = (value) => (childrenOf(value) ? 1 + Math.max(0, ...childrenOf(value).map(depthOf)) : 0);

test('the gauge measures what JSON.parse would build, wherever the bytes are cut', () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},: aé\n', 'x'.repeat(31)) });
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      text,
      fc.array(tie('json')),
      fc.dictionary(text, tie('json')),
    ),
  }));
  const property = fc.property(
    json,
    fc.nat(2),
    fc.constantFrom(1, 2, 3, 7, 33, 1000),
    (value, indent, size) => {
      const written = JSON.stringify(value, null, indent).replaceAll('[]', indent ? '[ ]' : '[]');
      const bytes = new TextEncoder().encode(written);
      const passed = (maxJsonValues, maxJsonDepth) => {
        const gauge = new JsonGauge({ maxJsonValues, maxJsonDepth });
        for (let at = 0; at < bytes.length; at += size) gauge.add(bytes.subarray(at, at + size));
        return gauge.passed;
      };
      const [values, depth] = [valuesIn(value), depthOf(value)];
      expect(passed(values, depth)).toBeUndefined();
      expect(passed(values - 1, depth)).toBe('maxJsonValues');
      if (depth > 0) expect(passed(values, depth - 1)).toBe('maxJsonDepth');
    },
  );
  fc.assert(property, { seed: 16, numRuns: 200 });
});

test('a long list is left at its first fault, and a short one is checked whole', () => {
  let checked = 0;
  const schema = z.array(z.custom(() => ++checked < 0));
  expect(() => validateRequest(schema, Array(400_000).fill({}), 'input')).toThrow(/input\.0: /);
  expect(checked).toBe(1);
  expect(() => validateRequest(schema, [1, 2], 'input')).toThrow(/input\.0: .*input\.1: /);
});

test('a record full of faults is left at a limit, and a large valid request is taken', () => {
  const request = { conversationId: 'c', providerId: 'p', input: 'go' };
  const record = (value) => Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`k${at}`, value]));
  const check = (more) => () => validateRequest(ROUTES.startExecution.body, { ...request, ...more });
  expect(check({ config: { mcpServers: record(1) } })).toThrow('limit of 2000 faults');
  expect(check({ config: { mcpServers: record({}) }, metadata: record([null]) })).not.toThrow();
  expect(check({ metadata: record(1), input: [{ type: 'text', text: 7 }] })).toThrow(/input\.0\.text/);
});

test('the quick check of a JSON value takes what Zod takes', () => {
  const odd = fc.constantFrom(
    Number.NaN,
    Infinity,
    undefined,
    new Date(0),
    new Map(),
    () => {},
    1n,
    Array(1),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 1 }),
      odd,
      fc.array(tie('value')),
      fc.record({ a: tie('value') }),
    ),
  }));
  const plain = z.json();
  const property = fc.property(
    value,
    (each) => JsonSchema.safeParse(each).success === plain.safeParse(each).success,
  );
  fc.assert(property, { seed: 16, numRuns: 300 });
});
