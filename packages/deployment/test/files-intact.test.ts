import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { intactSince } from '../src/files/intact-since.ts';
import { scratch } from './files-support.ts';

test.each([
  ['another boot', (record) => JSON.stringify({ ...JSON.parse(record), boot: 'earlier' })],
  ['a record that a power loss emptied', () => ''],
])('a data directory stays intact across restarts, until %s', async (_, change) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const dataDir = scratch();
  const first = await intactSince(dataDir);
  vi.setSystemTime(Date.now() + 1);
  expect(await intactSince(dataDir)).toBe(first);

  const path = join(dataDir, 'intact.json');
  await writeFile(path, change(await readFile(path, 'utf8')));
  expect(await intactSince(dataDir)).toBe(new Date().toISOString());
});
