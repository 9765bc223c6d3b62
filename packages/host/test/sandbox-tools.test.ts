import { expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../src/environment.ts';
import { openConfined, plant, skipWithoutSandbox } from './sandbox-support.ts';
import { temporaryDirectory } from './support.ts';

await skipWithoutSandbox();

test("tar unpacks an archive of another user's files, setuid ones too", async () => {
  const { run } = await openConfined();
  const pack = 'echo text >file && tar cf archive --owner=1234 --group=1234 --mode=4755 file && rm file';
  expect(await run(`${pack} && tar xf archive 2>&1 && cat file`)).toBe('text\n');
});

test('openat2 works, since the tar of newer systems cannot do without it', async ({ skip }) => {
  skip(!(await findProgram('perl')), 'perl is not installed');
  const { run } = await openConfined();
  const script =
    'my ($path, $how) = (".", "\\0" x 24); print syscall(437, -100, $path, $how, 24) < 0 ? $! : "opened"';
  expect(await run(`perl -e '${script}'`)).toBe('opened');
});

test('the limits need no option that an older bubblewrap lacks', async () => {
  const bwrap = `#!/bin/sh
for word do case $word in --size | --add-seccomp-fd) echo "bwrap: Unknown option $word" >&2; exit 1; esac; done
exec ${await findProgram('bwrap', process.env.PATH)} "$@"`;
  vi.stubEnv('PATH', `${plant(temporaryDirectory(), { bwrap })}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { run } = await openConfined();
  expect(await run('echo text >/tmp/a && LC_ALL=C fallocate -l 1M b 2>&1')).toContain('not supported');
});
