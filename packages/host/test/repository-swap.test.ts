import { existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { copyRepository, write } from './file-trees.ts';
import { temporaryDirectory } from './support.ts';

vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  return { ...real, readdir: vi.fn(real.readdir) };
});

test('a fork copies nothing through a file or folder that becomes a link once it is listed', async () => {
  const [from, to, other] = [temporaryDirectory(), temporaryDirectory(), temporaryDirectory()];
  write(from, { '.git/HEAD': 'own', '.git/packed-refs': 'own', '.git/objects/one': 'own' });
  write(other, { 'packed-refs': 'secret', 'objects/one': 'secret' });
  vi.mocked(readdir).mockImplementation(async (path, options) => {
    const entries = readdirSync(path, options);
    if (!entries.includes('HEAD') || existsSync(join(from, 'objects'))) return entries;
    for (const name of ['packed-refs', 'objects']) {
      renameSync(join(from, '.git', name), join(from, name));
      symlinkSync(join(other, name), join(from, '.git', name));
    }
    return entries;
  });
  await copyRepository(from, to);
  expect(readdirSync(join(to, '.git'))).toEqual(['HEAD']);
});
