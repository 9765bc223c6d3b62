import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { entryAt, linkAt, realpath } from '../src/look-ups.ts';
import { temporaryDirectory } from './support.ts';

test('look-ups in a row let the event loop turn, and give the same answers past their share of it', async () => {
  const directory = temporaryDirectory();
  const [link, missing] = [join(directory, 'link'), join(directory, 'missing')];
  symlinkSync('.', link);
  let hasTurned = false;
  setImmediate(() => {
    hasTurned = true;
  });
  const answers = new Set<string>();
  for (let round = 0; round < 100_000 && !hasTurned; round++) {
    const all = [linkAt(link), linkAt(directory), linkAt(missing), entryAt(missing), realpath(link)];
    answers.add(JSON.stringify(await Promise.all(all)));
  }
  expect(hasTurned).toBe(true);
  expect([...answers]).toEqual([JSON.stringify(['.', null, null, null, directory])]);
});
