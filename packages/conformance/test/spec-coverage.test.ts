import { readdirSync, readFileSync } from 'node:fs';
import { createMemoryStore } from '@harness-runtime/core';
import { mock } from '@harness-runtime/provider-mock';
import { expect, test } from 'vitest';
import { mockDriver, providerSuite, serverSuite, storeSuite } from '../src/index.ts';

const SPEC = new URL('../../../docs/spec/', import.meta.url);
const DEFINITION = 'The key words MUST, SHOULD and MAY';
/** A list item that begins with an id, with its indented lines. */
const RULE = /^- \*\*([A-Z]+-\d+)\*\* .*(?:\n +\S.*)*/gm;

interface Case {
  name: string;
  rules: readonly string[];
}

function findGaps(pages: string[], cases: Case[]): string[] {
  const text = pages.join('\n\n');
  const rules = [...text.matchAll(RULE)].map(([item, id = '']) => ({ id, item }));
  const defined = rules.map(({ id }) => id);
  const cited = cases.flatMap(({ rules }) => rules);
  const prose = text.replace(RULE, '').replace(DEFINITION, '').split('\n');
  return [
    ...prose.filter((line) => /\bMUST\b/.test(line)).map((line) => `has no id: ${line}`),
    ...rules.filter(({ item }) => !/\bMUST\b/.test(item)).map(({ id }) => `${id} requires nothing`),
    ...defined.filter((id, index) => defined.indexOf(id) !== index).map((id) => `${id} is defined twice`),
    ...defined.filter((id) => !cited.includes(id)).map((id) => `${id} has no case`),
    ...cited.filter((id) => !defined.includes(id)).map((id) => `${id} is cited but not defined`),
    ...cases.filter(({ rules }) => rules.length === 0).map(({ name }) => `"${name}" cites no rule`),
  ];
}

test('every requirement of the specification has one id and a case, and every case cites a requirement', () => {
  const pages = readdirSync(SPEC, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(new URL(name, SPEC), 'utf8'));
  const cases = [
    ...serverSuite({ baseUrl: 'http://localhost' }).cases,
    ...providerSuite({ provider: mock(), driver: mockDriver }).cases,
    ...storeSuite({ open: createMemoryStore }).cases,
  ];
  expect(findGaps(pages, cases)).toEqual([]);
});

test('each kind of gap is found', () => {
  const page = [
    '- **A-1** A server\n  MUST wrap.',
    '- **A-2** A server MUST be tested.',
    '- **A-3** A server MAY rest.',
    '- A server MUST have an id.',
  ].join('\n');
  const cases = [
    { name: 'first', rules: ['A-1', 'A-3', 'B-1'] },
    { name: 'second', rules: [] },
  ];
  expect(findGaps([page, '- **A-1** A server MUST NOT repeat.'], cases)).toEqual([
    'has no id: - A server MUST have an id.',
    'A-3 requires nothing',
    'A-1 is defined twice',
    'A-2 has no case',
    'B-1 is cited but not defined',
    '"second" cites no rule',
  ]);
});
