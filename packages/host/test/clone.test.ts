import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runGit } from '../src/git/run.ts';
import { parseSource } from '../src/git/source.ts';
import { cloneRepository } from '../src/internal.ts';
import {
  commit,
  copyRepository,
  git,
  PLANTED_ATTRIBUTES,
  plantPrograms,
  readTree,
  write,
} from './file-trees.ts';
import { temporaryDirectory } from './support.ts';

test('clones at a branch, a tag, a commit or another ref', async () => {
  const url = temporaryDirectory();
  const first = commit(url, { file: 'first' });
  git(url, ['tag', '--message=One', 'v1']);
  git(url, ['branch', 'feature/x']);
  git(url, ['update-ref', 'refs/pull/1/head', commit(url, { file: 'proposed' })]);
  git(url, ['reset', '--hard', first]);
  commit(url, { file: 'last' });

  for (const [ref, content, branch] of [
    [undefined, 'last', 'main'],
    ['main', 'last', 'main'],
    ['feature/x', 'first', 'feature/x'],
    ['v1', 'first', ''],
    [first.slice(0, 10), 'first', ''],
    ['refs/pull/1/head', 'proposed', ''],
  ]) {
    const clone = join(temporaryDirectory(), 'clone');
    await cloneRepository({ url, ref }, clone);
    expect(readTree(clone)).toEqual(new Map([['file', `file ${content}`]]));
    expect(git(clone, ['branch', '--show-current'])).toBe(branch);
    expect(git(clone, ['status', '--porcelain'])).toBe('');
  }
});

test('a clone runs nothing, shares nothing and leaves its source as it was', async () => {
  const [url, module, clone] = [temporaryDirectory(), temporaryDirectory(), temporaryDirectory()];
  git(url, ['init', '--quiet']);
  git(url, ['update-index', '--add', '--cacheinfo', `160000,${commit(module, { inner: '' })},module`]);
  const modules = `[submodule "module"]\npath = module\nurl = ${module}\n`;
  commit(url, { '.gitattributes': PLANTED_ATTRIBUTES, '.gitmodules': modules, file: 'text' });
  const { ran } = plantPrograms(url);
  const original = readTree(join(url, '.git'));

  await cloneRepository({ url }, clone);
  expect(ran()).toEqual([]);
  expect(readTree(join(url, '.git'))).toEqual(original);
  expect(fs.readdirSync(join(clone, 'module'))).toEqual([]);
  for (const path of readTree(join(clone, '.git')).keys()) {
    expect(path).not.toMatch(/hooks|alternates/);
    expect(fs.statSync(join(clone, '.git', path)).nlink).toBe(1);
  }
  fs.rmSync(join(url, '.git'), { recursive: true });
  expect(git(clone, ['show', 'HEAD:file'])).toBe('text');
});

test.each([
  '',
  'relative/path',
  '--upload-pack=true',
  'ext::true',
  'file:///srv/repository',
  'git://host.invalid/repository',
  'ftp://user:secret@host.invalid/repository',
  'https://user:secret@',
  'https://user:secret%0A@host.invalid/repository',
  'https://host.invalid/repository?token=secret',
  'ssh://user:secret@host.invalid/repository',
  'user:secret@host.invalid:repository',
  'ssh://-option/repository',
  'user@-option:repository',
  'host.invalid:-option',
  '/srv/line\nbreak',
])('refuses the URL %j', (url) => {
  expect(() => parseSource(url)).toThrow(
    expect.objectContaining({ code: 'VALIDATION_ERROR', message: expect.not.stringContaining('secret') }),
  );
});

test('accepts the forms of ssh, and gives an https password to its own host alone', async () => {
  for (const url of ['git@host.invalid:a/b.git', 'alias:b', 'ssh://git@host.invalid:2222/a/b']) {
    expect(parseSource(url)).toMatchObject({ url, env: { GIT_ALLOW_PROTOCOL: 'ssh' } });
  }
  const { url, ...options } = parseSource('https://me:se%24cret%20%27@host.invalid/a.git');
  expect(url).toBe('https://host.invalid/a.git');
  const ask = (host: string) =>
    runGit(['credential', 'fill'], { ...options, input: Buffer.from(`url=https://${host}/a.git\n`) });
  expect(String((await ask('host.invalid')).stdout)).toContain("username=me\npassword=se$cret '\n");
  await expect(ask('other.invalid')).rejects.toThrow('terminal prompts disabled');
});

test('a failed clone gives the reason and leaves the destination as it was', async () => {
  const [url, clone] = [temporaryDirectory(), temporaryDirectory()];
  commit(url, { file: '' });
  for (const [source, reason] of [
    [{ url: 'relative' }, 'absolute path'],
    [{ url: join(url, 'absent') }, 'does not exist'],
    [{ url, ref: 'absent' }, "couldn't find remote ref absent"],
    [{ url, ref: '--force' }, 'not the name of a branch'],
    [{ url, ref: 'main:other' }, 'not the name of a branch'],
  ] as const) {
    const refusal = { code: 'VALIDATION_ERROR', message: expect.stringContaining(reason) };
    await expect(cloneRepository(source, clone)).rejects.toMatchObject(refusal);
    expect(fs.readdirSync(clone)).toEqual([]);
  }
  await expect(cloneRepository({ url }, clone, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  });
  write(clone, { mine: '' });
  await expect(cloneRepository({ url }, clone)).rejects.toMatchObject({ code: 'INVALID_STATE' });
  expect(fs.readdirSync(clone)).toEqual(['mine']);
});

test('copies the state of a repository, without locks or links', async () => {
  const [from, to, linked] = [temporaryDirectory(), temporaryDirectory(), temporaryDirectory()];
  const head = commit(from, { file: 'text' });
  const { ran } = plantPrograms(from);
  const expected = readTree(join(from, '.git'));
  write(from, { '.git/index.lock': '' });
  fs.symlinkSync(from, join(from, '.git/link'));
  await copyRepository(from, to);
  expect(ran()).toEqual([]);
  expect(readTree(join(to, '.git'))).toEqual(expected);
  expect(git(to, ['rev-parse', 'HEAD'])).toBe(head);

  fs.symlinkSync(join(from, '.git'), join(linked, '.git'));
  const untouched = temporaryDirectory();
  for (const source of [linked, temporaryDirectory()]) await copyRepository(source, untouched);
  expect(fs.readdirSync(untouched)).toEqual([]);
});

test('a clone that is kept to public addresses connects to no other', async () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const source = { url: `https://127.0.0.1:${server.address().port}/repository.git` };
  await expect(cloneRepository({ ...source, isPublicOnly: true }, temporaryDirectory())).rejects.toThrow(
    'leads to a private address',
  );
  expect(connections).toBe(0);
  await expect(cloneRepository(source, temporaryDirectory())).rejects.toThrow('Could not clone');
  expect(connections).toBe(1);
});
