import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { APIS, framesIn, newAjv, OPENAPI } from './documents.ts';

/** Each object of a document, with its key and its path. The values of examples are no part of the description. */
function* nodesOf(node, path = []) {
  if (typeof node !== 'object' || node === null) return;
  yield { node, path };
  for (const [key, child] of Object.entries(node)) {
    const isValue = ['example', 'examples'].includes(key) && path.at(-1) !== 'properties';
    if (!isValue) yield* nodesOf(child, [...path, key]);
  }
}

const NAMED_PARTS = ['properties', 'schemas', '$defs', 'parameters', 'responses', 'headers', 'tags'];

function needsDescription({ node, path }) {
  if (node.$ref || node.allOf?.some(({ $ref }) => $ref)) return false;
  const isFieldOfThatName = path.at(-3) === 'properties' && path.at(-4) !== 'properties';
  return (
    node.operationId ||
    path.at(-1) === 'requestBody' ||
    (NAMED_PARTS.includes(path.at(-2)) && !isFieldOfThatName)
  );
}

/** Three words at least, or a fixed value. Names in backticks are not words, so a bare list of codes says nothing. */
function saysSomething(description = '') {
  if (/^Always \S/.test(description)) return true;
  return description.split(/\s+/).length >= 3 && /[a-z]{2}/i.test(description.replace(/`[^`]*`/g, ''));
}

const undescribedIn = (document) =>
  [...nodesOf(document)]
    .filter((each) => needsDescription(each) && !saysSomething(each.node.description))
    .map(({ node, path }) => `${path.join('.')}: ${node.description}`);

describe.each(APIS.map((api) => [api.name, api]))('%s.yaml', (_, { document, faultOf }) => {
  test('describes every operation, parameter, body, reply, header, schema and field', () => {
    expect(undescribedIn(document)).toEqual([]);
  });

  test('has examples, and each fits its schema', () => {
    const checked = [...nodesOf(document)].flatMap(({ node, path }) => {
      const given =
        'example' in node ? [node.example] : Object.values(node.examples ?? {}).map(({ value }) => value);
      const schema = node.schema ?? node;
      const frames = schema['x-event-data'];
      const faults = frames
        ? given.flatMap(framesIn).map((frame) => faultOf(frames, frame))
        : given.map((value) => faultOf(schema, value));
      return faults.map((fault) => fault && `${path.join('.')}: ${fault}`);
    });
    expect(checked.length).toBeGreaterThan(0);
    expect(checked.filter(Boolean)).toEqual([]);
  });
});

const ajv = newAjv();
test.each(globSync('schemas/*.json', { cwd: OPENAPI }))(
  '%s is a valid schema that describes every field',
  (file) => {
    const schema = JSON.parse(readFileSync(join(OPENAPI, file), 'utf8'));
    expect(ajv.validateSchema(schema)).toBe(true);
    expect(undescribedIn(schema)).toEqual([]);
  },
);

test('a missing description is found, and so is one that says nothing', () => {
  const fields = { bare: {}, terse: { description: 'The id.' }, headers: { description: '`a`, `b`, `c`.' } };
  expect(undescribedIn({ properties: fields })).toHaveLength(3);
});
