import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { readSkill } from '@harness-runtime/deployment/read-skill';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

const content = '\ufeff---\r\nname: tidy\r\ndescription: Sweeps.\r\n---\r\nSweep.\r\n';

test('a skill is read whole, with binary and executable files, and never past its folder', async () => {
  const user = await newUser();
  const manifest = await user.write('s/SKILL.md', content);
  await user.write('s/bin/run', Buffer.from([0, 255]), 0o755);
  await user.write('s/.git/HEAD', '');
  expect(await readSkill(manifest)).toEqual({
    name: 'tidy',
    files: [
      { path: 'SKILL.md', content },
      { path: 'bin/run', data: 'AP8=', executable: true },
    ],
  });
  await symlink(await user.write('private.txt', 'x'), join(user.root, 's/link'));
  await expect(readSkill(manifest)).rejects.toThrow(
    '"link" is neither a file nor a link to a file of this folder',
  );
});

test.each([
  ['other/SKILL.md', content, 'There is no such folder'],
  ['s/skill.txt', content, 'It has no SKILL.md'],
  ['s/SKILL.md', Buffer.from(content, 'utf16le'), 'Save it as UTF-8'],
])('a wrong skill is refused with its cause: %#', async (path, text, message) => {
  const user = await newUser();
  await user.write(path, text);
  await expect(readSkill(join(user.root, 's'))).rejects.toThrow(message);
});

test('a name with capitals and spaces is turned into one that every harness takes', async () => {
  const user = await newUser();
  await user.write('s/SKILL.MD', content.replace('tidy', 'Tidy Up'));
  expect(await readSkill(join(user.root, 's'))).toMatchObject({ name: 'tidy-up' });
});
