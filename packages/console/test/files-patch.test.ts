import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parsePatch } from '../src/files/parse-patch.ts';

test("reads git's patch, whatever the names and lines hold", () => {
  const cwd = mkdtempSync(join(tmpdir(), 'patch-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const git = (...args) =>
    execFileSync('git', args, { cwd, encoding: 'utf8', env: { PATH: process.env.PATH } });
  const treeOf = (files) => {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    git('add', '-A');
    return git('write-tree').trim();
  };
  git('init', '-q');
  const before = treeOf({ 'a b': '-- old\n', gone: 'bye\n' });
  rmSync(join(cwd, 'gone'));
  const after = treeOf({ 'a b': '++ new\ndiff --git a/x b/x\n', bytes: '\0', 'é "\\303\n.txt': '' });

  expect(parsePatch(git('diff-tree', '-r', '--binary', '--no-renames', before, after))).toMatchObject([
    { path: 'a b', change: 'modified', additions: 2, deletions: 1 },
    { path: 'bytes', change: 'added', binary: true, lines: [] },
    { path: 'gone', change: 'deleted', additions: 0, deletions: 1 },
    { path: 'é "\\303\n.txt', change: 'added', binary: false, lines: [] },
  ]);
});
