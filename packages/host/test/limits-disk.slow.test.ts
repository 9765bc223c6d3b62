import { execFile } from 'node:child_process';
import { chownSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { removeDirectory } from '../src/directories.ts';
import { DiskBudget } from '../src/limits/disk-budget.ts';
import { findDiskTools } from '../src/limits/measure-disk.ts';
import { openLimited, write } from './limits-support.ts';
import { skipWithoutSandbox } from './sandbox-support.ts';
import { temporaryDirectory } from './support.ts';

const NOBODY = 65534;
const MB = 2 ** 20;

await skipWithoutSandbox();

test.each([
  ['one endless file', write(40, 'a')],
  [
    'the workspace, the home and TMPDIR together',
    `${write(3, 'a')}; ${write(3, '~/a')}; ${write(3, '$TMPDIR/a')}`,
  ],
  ['empty files', 'seq 2200 | xargs touch'],
  [
    'files past a FIFO, and deeper than a path can name',
    `mkfifo pipe; for n in $(seq 24); do mkdir ${'d'.repeat(200)}; cd -P d*; done; ${write(5, 'a')}; ${write(5, 'b')}`,
  ],
])('%s passes the limit', async (_name, script) => {
  const dataDir = temporaryDirectory();
  onTestFinished(() => removeDirectory(dataDir));
  expect(await (await openLimited({ diskMb: 8 }, { dataDir })).turn(script)).toBe('diskMb');
});

test.each([
  ['deleted files that are still open', `${write(5, 'a')}; exec 3<a; rm a; ${write(5, 'b')}; exec 4<b; rm b`],
  ['files in /tmp', `${write(5, 'a')}; ${write(5, '/tmp/b')}`],
])('%s count, and the session is ended while it runs', async (_name, script) => {
  const { start, passed } = await (await openLimited({ diskMb: 8 })).enter();
  await (await start(`${script}; sleep 100`)).exited;
  expect(await passed()).toBe('diskMb');
});

test('no one file grows past the limit, and an agent cannot raise that', async () => {
  const { run } = await (await openLimited({ diskMb: 8 })).enter();
  const sizes = [8 * 2 ** 20, 8 * 2 ** 20 + 1].map((bytes) => `truncate -s ${bytes} file`).join('; ');
  expect(await run(`ulimit -f unlimited; ${sizes}; stat -c %s file`)).toBe(`${8 * 2 ** 20}\n`);
});

test('holes and links take no room, and space cannot be reserved without writing it', async () => {
  const { run, passed } = await (await openLimited({ diskMb: 8 })).enter();
  const script = `truncate -s 7M a b c; ${write(5, 'd')}; ln d e; ln -s /usr f; LC_ALL=C fallocate -l 7M g 2>&1`;
  expect(await run(script)).toContain('not supported');
  expect(await passed()).toBeUndefined();
});

test('a conversation that is over the limit can delete files, but cannot go on growing', async () => {
  const { turn, enter } = await openLimited({ diskMb: 4 });
  const grow = (name) => `${write(3, `${name}1`)} & ${write(3, `${name}2`)}; wait`;
  expect(await turn(grow('a'))).toBe('diskMb');
  expect(await turn('ls >~/history')).toBeUndefined();
  expect(await turn('rm a1 a2')).toBeUndefined();
  for (const name of 'bcde') expect(await turn(grow(name))).toBe('diskMb');
  await expect((await enter()).start(':')).rejects.toThrow('Delete the conversation');
});

test('in place, only what the conversation adds counts', async () => {
  const workspace = temporaryDirectory();
  const { turn } = await openLimited({ diskMb: 8 }, { workspace, dataDir: join(workspace, 'data') });
  const plant = (name) => writeFileSync(join(workspace, name), Buffer.alloc(12 * MB, 1));
  plant('before');
  expect(await turn(`echo more >>before && ${write(5, 'a')}`)).toBeUndefined();
  plant('between');
  expect(await turn(write(1, 'b'))).toBeUndefined();
  expect(await turn(write(3, 'c'))).toBe('diskMb');
});

test('a conversation far below its limit is walked again only if its file system has grown by that much', async () => {
  const directory = temporaryDirectory();
  const places = { tenant: 'a', dataDir: directory, directory, inPlace: [] };
  const budget = new DiskBudget(1_000_000, places, await findDiskTools());
  const note = (megabytes) =>
    budget.note({ hiddenBytes: 0, fileSystems: [{ bytes: megabytes * MB, files: 0 }] });
  note(0);
  expect([budget.isDue(), await budget.measure()]).toEqual([true, 'within']);
  note(5000);
  expect([budget.isDue(), budget.isInDoubt()]).toEqual([false, false]);
  note(1_000_001);
  expect([budget.isDue(), budget.isInDoubt()]).toEqual([true, true]);
});

test('under a server that is not root, a folder of mode 000 hides nothing', async ({ skip }) => {
  const dataDir = temporaryDirectory();
  onTestFinished(() => removeDirectory(dataDir));
  const uid = process.getuid() === 0 ? NOBODY : undefined;
  if (uid) chownSync(dataDir, uid, uid);
  const script = `mkdir a b; ${write(5, 'a/file')}; chmod 000 a; ${write(5, 'b/file')}; chmod 000 b`;
  const program = [join(import.meta.dirname, 'limited-server.ts'), JSON.stringify({ dataDir, script, uid })];
  const { limit, obstacle } = JSON.parse((await promisify(execFile)(process.execPath, program)).stdout);
  skip(obstacle !== undefined, `an unprivileged user cannot run it here: ${obstacle}`);
  expect(limit).toBe('sandbox.limits.diskMb');
});
