import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { openSandbox } from '@harness-runtime/host';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readRecord, writeRecord } from '../src/disk.ts';
import { scratch, serve, sh } from './files-support.ts';

const { sandbox } = await openSandbox();
const COMMIT = 'git add -A; git commit -qm';

async function inPlace(script, folder = '') {
  const work = scratch();
  sh(work, script);
  const server = await serve({ roots: [work], sandbox });
  const id = await server.converse({ path: join(work, folder) });
  async function turn(script) {
    const ended = await server.run(id, script);
    expect(ended.error).toBeUndefined();
    const patch = await server.text(`/v1/executions/${ended.id}/patch`);
    const patched = Array.from(patch.matchAll(/^diff --git a\/(\S+)/gm), ([, path]) => path);
    const notice = ended.events.find(({ data }) => data.code === 'FILES_OMITTED')?.data.message;
    return { id: ended.id, names: ended.names, patched, notice };
  }
  const fork = (execution) => server.post(`/v1/conversations/${id}:fork`, { executionId: execution.id });
  const inFork = async (execution, script) =>
    sh((await server.host.workspaceOf((await fork(execution)).id)).path, script);
  return { work, turn, fork, inFork, directory: server.host.conversationDirectory(id) };
}

test('a tracked file in a dependency folder is in the patch and in a fork', async () => {
  const paths = ['node_modules/a', 'src/site-packages/b'];
  const { turn, inFork } = await inPlace(
    `git init -q; mkdir -p node_modules src/site-packages; touch ${paths.join(' ')}; ${COMMIT} first`,
  );
  const edit = await turn(`echo new | tee ${paths.join(' ')} node_modules/installed`);
  expect(edit).toMatchObject({ names: paths, patched: paths, notice: undefined });
  expect(await inFork(edit, 'git status --short')).toBe(paths.map((path) => ` M ${path}\n`).join(''));
});

test('so is one in a subfolder of a linked work tree, whose index lies outside the workspace', async () => {
  const { turn } = await inPlace(
    `mkdir -p main/app/node_modules; cd main; git init -q; touch app/node_modules/a; ${COMMIT} first
    git worktree add -q ../linked`,
    'linked/app',
  );
  expect((await turn('echo new > node_modules/a')).patched).toEqual(['node_modules/a']);
});

test('what changes in the rest of its repository is named, whether it is committed or not', async () => {
  const { turn } = await inPlace(
    `git init -q; mkdir app lib; touch app/a lib/edited lib/gone lib/same committed; ${COMMIT} first; echo x > lib/same`,
    'app',
  );
  expect(await turn('echo x > a; cd ..; echo x > lib/edited; rm lib/gone; touch new')).toMatchObject({
    patched: ['a'],
    notice: expect.stringMatching(/: "..\/lib\/edited", "..\/lib\/gone", "..\/new"\.$/),
  });
  expect((await turn(`echo x > ../committed; ${COMMIT} second`)).notice).toMatch(/: "..\/committed"\.$/);
  expect((await turn('echo y > a')).notice).toBeUndefined();
});

test('conversations that work in one directory at the same time are both told', async () => {
  const work = scratch();
  sh(work, 'mkdir inner');
  const server = await serve({ roots: [work], sandbox });
  const [outer, inner] = [
    await server.converse({ path: work }),
    await server.converse({ path: join(work, 'inner') }),
  ];
  const codesOf = ({ events }) => events.filter(({ type }) => type === 'notice').map(({ data }) => data.code);
  const waiting = await server.start(outer, 'echo waiting; until test -e done; do sleep 0.05; done');
  await server.firstOutput(waiting.id);
  expect(codesOf(await server.run(inner, 'touch made'))).toEqual(['WORKSPACE_SHARED']);
  sh(work, 'touch done');
  expect(codesOf(await server.finish(waiting.id))).toEqual(['WORKSPACE_SHARED']);
  expect(codesOf(await server.run(inner, 'touch later'))).toEqual([]);
});

test('a file that grows past the limit is not deleted, and each change to it has a notice', async () => {
  const { turn } = await inPlace('echo small > data');
  const named = { patched: [], notice: expect.stringContaining('"data"') };
  expect(await turn('truncate -s 101M data')).toMatchObject(named);
  expect(await turn('true')).toMatchObject({ patched: [], notice: undefined });
  expect(await turn('echo more >> data')).toMatchObject(named);
});

test("a file that stops being ignored is not the agent's work, unless the agent made or moved it", async () => {
  const { turn, inFork } = await inPlace(`git init -q; printf '.env*\\ndist\\n*.log\\n' > .gitignore
    mkdir dist logs lib; for f in .env .env.edited dist/old logs/a.log lib/code; do echo $f > $f; done`);
  const ended = await turn(
    'echo "*.log" > .gitignore; echo x | tee -a .env.edited .env.new dist/new; mv lib logs; git add -f logs/a.log',
  );
  expect(ended.patched).toEqual(['.env.new', '.gitignore', 'dist/new', 'lib/code', 'logs/lib/code']);
  expect(ended.names).not.toContain('.env');
  expect(ended.notice).toMatch(/: "\.env\.edited"\.$/);
  expect(await inFork(ended, 'cat .env')).toBe('.env\n');
});

const STATE =
  'git branch -a; git tag; git log --format=%s; git status --short; git stash list; git fsck --no-progress';

test('a fork has the git state of its execution, whatever later ones did', async () => {
  const { work, turn, inFork } = await inPlace('touch a');
  const noRepository = await turn('true');
  const first = await turn(`git init -q --template=; ${COMMIT} one; echo staged > b; git add b`);
  const expected = sh(work, STATE);
  await turn(`git checkout -qb later; ${COMMIT} two; git tag v2; echo c > a; git stash -q`);
  const later = sh(work, 'git rev-parse HEAD').trim();
  expect(await inFork(first, `${STATE}; ! git cat-file -e ${later}`)).toBe(expected);
  await turn('rm -rf .git');
  expect(await inFork(first, STATE)).toBe(expected);
  expect(await inFork(noRepository, 'ls -A')).toBe('a\n');
});

const inEach = (folders, script) => `for folder in ${folders}; do (cd $folder; ${script}); done`;
const WORK = 'echo done >> work; git add work; git commit -qm work; echo staged >> work; git add work';

test('so do its nested repositories, submodules and linked work trees, and none leads back to the source', async () => {
  const { work, turn, inFork } = await inPlace(
    `mkdir -p library top/deep/nested; cd library; git init -q; touch a; ${COMMIT} library
    cd ../top; git init -q; git -c protocol.file.allow=always submodule -q add ../library module; ${COMMIT} top
    git worktree add -q linked; git worktree add -q ../elsewhere; cd deep/nested; git init -q`,
    'top',
  );
  const folders = '. module linked deep/nested';
  const first = await turn(inEach(folders, WORK));
  const state = inEach(folders, 'git log --format=%s; git status --short; git fsck --no-progress');
  const expected = sh(join(work, 'top'), state);
  await turn(inEach(folders, WORK));
  const later = sh(join(work, 'top'), state);
  expect(await inFork(first, state)).toBe(expected);
  const trees = await inFork(first, `${inEach(folders, WORK)}; git worktree prune; git worktree list`);
  expect(trees.match(/^\S+/gm)).toEqual([
    expect.stringMatching(/workspace$/),
    expect.stringMatching(/workspace\/linked$/),
  ]);
  expect(sh(join(work, 'top'), state)).toBe(later);
});

test('a fork of a linked work tree is a repository of its own, on the same branch', async () => {
  const { work, turn, inFork } = await inPlace(
    `mkdir main; cd main; git init -q; touch a; ${COMMIT} one; git clone -q --bare . ../bare
    git -C ../bare worktree add -q ../linked`,
    'linked',
  );
  const first = await turn(WORK);
  const state = STATE.replace('git branch -a', "git branch --format='%(HEAD) %(refname)'");
  const expected = sh(join(work, 'linked'), state);
  await turn(WORK);
  expect(await inFork(first, `test -d .git; ${state}`)).toBe(expected);
});

test("a .git file that leads to somebody else's repository gives a fork nothing", async () => {
  const other = scratch();
  sh(other, `git init -q; touch secret; ${COMMIT} secret`);
  const { turn, inFork } = await inPlace(
    `git init -q; mkdir inner; touch inner/a; echo 'gitdir: ${other}/.git' > inner/.git`,
  );
  expect(await inFork(await turn('true'), 'ls -A inner')).toBe('a\n');
});

test("where objects could not be linked, a fork takes the source's, and says when they were pruned", async () => {
  const { work, turn, fork, inFork, directory } = await inPlace(`git init -q; touch a; ${COMMIT} one`);
  const first = await turn('true');
  rmSync(join(directory, 'git-objects'), { recursive: true });
  for (const script of [`touch b; ${COMMIT} two`, 'git gc -q']) {
    sh(work, script);
    expect(await inFork(first, 'git log --format=%s; git status --short')).toBe('one\n');
  }
  sh(work, `rm -rf .git; git init -q; ${COMMIT} anew`);
  expect(await fork(first)).toMatchObject({ status: 409, message: expect.stringContaining('pruned') });
});

test('an execution that was recorded without its git state is forked with that of now', async () => {
  const { turn, inFork, directory } = await inPlace(`git init -q; touch a; ${COMMIT} one`);
  const first = await turn('true');
  const record = join(directory, 'executions', first.id, 'snapshots.json');
  const released = z.object({ before: z.string(), after: z.string(), skipped: z.array(z.string()) });
  await writeRecord(record, await readRecord(record, released));
  expect(await inFork(first, 'ls; git log --format=%s')).toBe('a\none\n');
});

test('FIFOs that git would read, and folders nested past PATH_MAX, cost a snapshot nothing else', async () => {
  const { work, turn } = await inPlace('mkdir -p inner/.git/objects inner/.git/refs');
  const ended = await turn(`mkfifo .gitignore .gitattributes inner/.git/HEAD; touch made inner/made
    name=$(printf %0200d 0); mkdir -p "$(for _ in $(seq 25); do printf $name/; done)"`).finally(() =>
    sh(work, 'rm -rf 0*'),
  );
  expect(ended).toMatchObject({ patched: ['inner/made', 'made'], notice: expect.stringContaining('"000') });
});

test('a FIFO named .gitignore holds up neither a cancel nor a delete', async () => {
  const server = await serve({ sandbox });
  const ids = [await server.converse(), await server.converse()];
  const started = await Promise.all(
    ids.map((id) => server.start(id, 'mkfifo .gitignore; touch made; echo; sleep 600')),
  );
  await Promise.all(started.map(({ id }) => server.firstOutput(id)));
  await server.post(`/v1/executions/${started[0].id}:cancel`, {});
  expect(await server.finish(started[0].id)).toMatchObject({ state: 'cancelled', names: ['made'] });
  expect((await server.send(`/v1/conversations/${ids[1]}`, { method: 'DELETE' })).status).toBe(204);
});
