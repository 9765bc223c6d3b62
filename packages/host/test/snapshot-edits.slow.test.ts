import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { git, newWorkspace, readTree, write } from './file-trees.ts';
import { temporaryDirectory } from './support.ts';

const AWKWARD = [
  '-rf',
  ' ',
  'a b ',
  'x\ny',
  'tab\t',
  '"q"',
  'back\\slash',
  '*',
  ':(top)',
  'é',
  'e\u0301',
  '🙂',
];
const name = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('a', 'b') },
  { weight: 2, arbitrary: fc.constantFrom(...AWKWARD) },
  fc.string({ unit: 'binary', minLength: 1, maxLength: 8 }).filter((text) => !/[/\0]|^\.\.?$/.test(text)),
);
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 200, size: 'max' }),
  fc.array(fc.constantFrom('one', 'two', '\n', '\r\n', '\r', '$Id: x $', ' ')).map((parts) => parts.join('')),
);
const edit = fc.record({
  kind: fc.constantFrom(
    'write',
    'write',
    'rewrite',
    'rename',
    'mode',
    'delete',
    'link',
    'folder',
    'repository',
    'attributes',
  ),
  path,
  content,
  pick: fc.nat(),
});
type Edit = typeof edit extends fc.Arbitrary<infer T> ? T : never;

/** Removes whatever stands at `path` or in the way of it. */
function clear(root: string, path: string) {
  let current = root;
  for (const name of path.split('/')) {
    fs.mkdirSync(current, { recursive: true });
    current = join(current, name);
    const stats = fs.lstatSync(current, { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) fs.unlinkSync(current);
  }
  fs.rmSync(current, { recursive: true, force: true });
  return current;
}

function apply(root: string, { kind, path, content, pick }: Edit) {
  const existing = [...readTree(root).keys()].map((raw) => Buffer.from(raw, 'latin1').toString());
  const old = existing[pick % existing.length];
  if (kind === 'write' || old === undefined) return fs.writeFileSync(clear(root, path), content);
  const isLink = fs.lstatSync(join(root, old)).isSymbolicLink();
  if (kind === 'rewrite' && !isLink) fs.writeFileSync(join(root, old), content);
  if (kind === 'mode' && !isLink) fs.chmodSync(join(root, old), fs.statSync(join(root, old)).mode ^ 0o111);
  if (kind === 'delete') clear(root, old);
  // Never a loop, which `git apply` cannot replace by a folder.
  const target = pick % 3 ? `absent/${old}` : '.';
  if (kind === 'link') fs.symlinkSync(target, clear(root, pick % 2 ? path : (old.split('/')[0] ?? path)));
  if (kind === 'folder') write(clear(root, old), { [path]: content });
  if (kind === 'rename') {
    fs.renameSync(join(root, old), join(root, 'moving'));
    fs.renameSync(join(root, 'moving'), clear(root, path));
  }
  if (kind === 'repository') {
    const nested = clear(root, pick % 2 ? path : old);
    write(nested, { [path]: content });
    git(nested, ['init', '--quiet', '--template=']);
    if (pick % 3) git(nested, ['commit', '--quiet', '--allow-empty', '--message=Start']);
  }
  if (kind === 'attributes') {
    const rules = ['* text=auto', '* text eol=crlf ident', '* working-tree-encoding=UTF-16LE', '* binary'];
    fs.writeFileSync(clear(root, join(dirname(old), '.gitattributes')), `${rules[pick % rules.length]}\n`);
    fs.writeFileSync(clear(root, join(dirname(old), 'lines')), 'one\r\ntwo\r\n');
  }
}

test('after random edits, git apply of the patch and a restore both reproduce the tree', async () => {
  const turns = fc.array(fc.array(edit, { minLength: 2, maxLength: 7 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(turns, async (edits) => {
    const { workspace, snapshots } = newWorkspace();
    const [patched, restored] = [temporaryDirectory(), temporaryDirectory()];
    git(patched, ['init', '--quiet', '--template=']);
    // Otherwise it is `git apply` that converts what it writes.
    write(patched, { '.git/info/attributes': '* -text !eol !ident !working-tree-encoding\n' });

    let [before, treeBefore] = [(await snapshots.take()).id, readTree(workspace)];
    for (const turn of edits) {
      for (const each of turn) apply(workspace, each);
      const [{ id, skipped }, tree] = [await snapshots.take(), readTree(workspace)];
      expect(skipped).toEqual([]);

      const patch = await buffer(snapshots.patch(before, id));
      if (patch.length > 0) git(patched, ['apply'], patch);
      expect(readTree(patched)).toEqual(tree);

      const differing = [...new Set([...treeBefore.keys(), ...tree.keys()])].filter(
        (raw) => tree.get(raw) !== treeBefore.get(raw),
      );
      const changed = (await snapshots.changes(before, id)).map(({ path }) =>
        Buffer.from(path).toString('latin1'),
      );
      expect(changed.sort()).toEqual(differing.sort());
      [before, treeBefore] = [id, tree];
    }
    await snapshots.restore(before, restored);
    expect(readTree(restored)).toEqual(treeBefore);
  });
  await fc.assert(property, { seed: 4, numRuns: 12, endOnFailure: true });
});

test('a long patch applies, with folders whose names end in a space', async () => {
  const { workspace, snapshots } = newWorkspace();
  const [before, patched] = [await snapshots.take(), temporaryDirectory()];
  for (let file = 0; file < 300; file++) write(workspace, { [`${'long '.repeat(40)}/${file}`]: '' });
  write(workspace, { text: 'diff --git a/x /y b/x /y\n', 'one line': 'x'.repeat(200_000) });
  git(patched, ['apply'], await buffer(snapshots.patch(before.id, (await snapshots.take()).id)));
  expect(readTree(patched)).toEqual(readTree(workspace));
});
