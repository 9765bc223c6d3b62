import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const docs = join(import.meta.dirname, '../../docs');
const page = readFileSync(join(docs, 'failure-modes.md'), 'utf8');

/** The name of a test or of a conformance case. It does not match `test.skip` or `test.todo`. */
const DECLARATION = /(?:\btest(?:\.each\(\[[^\]]*\]\))?\(|providerCase\(\{\s*name:)\s*(['"])(.+?)\1,/g;

function namesIn(link) {
  const path = link && join(docs, link);
  if (!path || !existsSync(path)) return [];
  return [...readFileSync(path, 'utf8').matchAll(DECLARATION)].map(([, , name]) => name);
}

/** The last cell of a row holds links to files, each followed by the quoted names of its tests. */
function problemsOf(text) {
  const links = new Map([...text.matchAll(/^\[(.+)\]: (.+)$/gm)].map(([, label, link]) => [label, link]));
  const rows = text.match(/^\|.*/gm).slice(2);
  return rows.flatMap((row) => {
    const [, fault, , cell] = row.split('|').map((part) => part.trim());
    const cited = [...cell.matchAll(/\[(.+?)\]([^[]*)/g)].flatMap(([, label, rest]) =>
      [...rest.matchAll(/"(.+?)"/g)].map(([, name]) => ({ label, name })),
    );
    if (cited.length === 0) return [`${fault}: no test is named`];
    return cited
      .filter(({ label, name }) => !namesIn(links.get(label)).includes(name))
      .map(({ label, name }) => `${fault}: ${label} has no test "${name}"`);
  });
}

test('every failure mode names tests that exist', () => {
  expect(problemsOf(page)).toEqual([]);
});

test.each([
  ['a renamed test', 'holds up no other"', 'holds up"', 'load has no test'],
  ['a moved file', 'load.slow.test.ts', 'gone.test.ts', 'load has no test'],
  ['a row with no test', /\[load\] ".*"/, 'None', 'no test is named'],
])('the check catches %s', (_, from, to, problem) => {
  expect(problemsOf(page.replace(from, to))).toContainEqual(expect.stringContaining(problem));
});
