import { once } from 'node:events';
import { mkdir, readdir, readFile, symlink } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { script } from '@harness-runtime/scripted-model';
import { createClient } from '@harness-runtime/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { SLOW } from './durability/real-harnesses.ts';
import { newUser } from './support.ts';

async function serve(user, config, env = {}) {
  const { url } = await user.serve(['--config', await user.write('c.yaml', config)], { env });
  const apiKey = await readFile(join(user.home, '.local/share/harness-runtime/admin.key'), 'utf8');
  return createClient({ baseUrl: url, apiKey });
}

async function json(user, ...args) {
  const { code, stdout, stderr } = await user.harness([...args, '--json']);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

const failure = (code, message) => ({ code, stderr: expect.stringContaining(message) });

test('profiles are saved from a file, shown, compared and deleted', SLOW, async () => {
  const user = await newUser();
  const { anthropic } = await user.withHarnesses();
  await serve(user, '', anthropic);
  await user.write('etc/tidy/SKILL.md', '---\nname: tidy\ndescription: Sweeps.\n---\nSweep.\n');
  const text = 'providerId: claude-code\nconfig:\n  skills:\n    - ./tidy\n';
  await json(user, 'profiles', 'save', 'tidy', await user.write('etc/p.yaml', text));
  expect((await user.harness(['profiles', 'show', 'tidy'])).stdout).toContain('- name: tidy');
  const wrong = await user.write('etc/wrong.yaml', `${text}    - ./absent\n`);
  expect(await user.harness(['profiles', 'save', 'x', wrong])).toMatchObject(
    failure(2, 'line 5: config.skills.1'),
  );

  await json(user, 'profiles', 'save', 'echo', await user.write('echo.yaml', 'providerId: mock'));
  const { rows } = await json(user, 'compare', '--profile', 'echo', '--provider', 'mock', 'hi');
  expect(rows.map(({ label, execution }) => [label, execution.finalOutput])).toEqual([
    ['mock', 'hi'],
    ['echo', 'hi'],
  ]);
  await json(user, 'profiles', 'delete', 'echo');
  expect((await user.harness(['profiles', 'list'])).stdout).toMatch(/^ID .*\ntidy +claude-code +- +-\n$/);
});

test('files go in and come out, under any name, and only where they were asked to', SLOW, async () => {
  const user = await newUser();
  const { anthropic } = await user.withHarnesses();
  const client = await serve(
    user,
    'workspaces: { roots: [./repos] }\nfiles: { maxUploadBytes: 10 }',
    anthropic,
  );
  const tooLarge = await user.write('large.txt', 'x'.repeat(11));
  expect(await user.harness(['files', 'upload', tooLarge])).toMatchObject(failure(1, '10 bytes'));
  const { id: fileId } = await json(user, 'files', 'upload', await user.write('in.txt', 'given\n'));
  const odd = 'sub/a\u001b[2J #%?.txt';
  await user.write(`repos/one/${odd}`, '');
  const { id: conversationId } = await client.createConversation({
    workspace: { path: join(user.root, 'repos/one') },
  });
  const { id } = await client.run({
    conversationId,
    providerId: 'claude-code',
    input: [
      { type: 'text', text: script({ run: 'cat in.txt | tee sub/a*' }) },
      { type: 'file', fileId },
    ],
    onApproval: () => true,
  });

  expect((await user.harness(['files', 'list', id])).stdout).toMatch(
    /\nfile +6 +sub\/a\\u001b\[2J #%\?\.txt\n$/,
  );
  expect((await user.harness(['files', 'patch', id])).stdout).toContain('+given');
  const fork = await json(user, 'fork', conversationId);
  expect((await user.harness(['files', 'get', fork.id, '--output', 'out'])).stdout).not.toContain('\u001b');
  expect(await readFile(join(user.project, 'out', odd), 'utf8')).toBe('given\n');
  expect(await user.harness(['files', 'get', id, '--output', 'out'])).toMatchObject(failure(1, '--force'));
  const { file } = await json(user, 'files', 'archive', fork.id);
  expect((await readFile(file, 'latin1')).startsWith('PK')).toBe(true);

  await mkdir(join(user.root, 'elsewhere'));
  await symlink('../elsewhere', join(user.project, 'sub'));
  expect(await user.harness(['files', 'get', id, '--force'])).toMatchObject(failure(1, '"sub" is a link'));
  expect(await user.harness(['files', 'get', id, '../x'])).toMatchObject(
    failure(1, 'not a plain relative path'),
  );
  expect(await readdir(join(user.root, 'elsewhere'))).toEqual([]);

  await user.harness(['backup', '../backup']);
  expect(await readdir(join(user.root, 'backup/uploads'), { recursive: true })).toContainEqual(
    expect.stringContaining(fileId),
  );
});

test('the admin key is not sent to another address', async () => {
  const user = await newUser();
  await serve(user, '');
  const keys = [];
  const other = createServer((request, response) => {
    keys.push(request.headers.authorization);
    response.end('{"profiles": [], "nextCursor": null}');
  });
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void other.close());
  const list = ['profiles', 'list', '--url', `http://127.0.0.1:${other.address().port}`];
  await json(user, ...list);
  await json(user, ...list, '--key', 'given');
  expect(keys).toEqual([undefined, 'Bearer given']);
});
