import { expect, onTestFinished, test } from 'vitest';
import { table } from '../src/terminal/text.ts';

test('a table is aligned by the columns that its text takes on a terminal', () => {
  const rows = ['TASK', '端数処理', 'e\u0301', '🐛'].map((name) => [name, 'x']);
  expect(table(rows).split('\n')).toEqual(['TASK      x', '端数処理  x', 'e\u0301         x', '🐛        x']);
});

test('a last column is cut to the terminal, between characters', () => {
  const { columns } = process.stdout;
  onTestFinished(() => {
    process.stdout.columns = columns;
  });
  process.stdout.columns = 15;
  const rows = ['🐛'.repeat(7), '端'.repeat(6), 'b'.repeat(13)].map((text) => ['a', text]);
  expect(table(rows, { fit: true }).split('\n')).toEqual([
    `a  ${'🐛'.repeat(5)}…`,
    `a  ${'端'.repeat(6)}`,
    `a  ${'b'.repeat(11)}…`,
  ]);
});
