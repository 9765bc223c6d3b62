// Installs every public package outside the checkout and tries it: each from its tarball, and the command from a git
// URL of the committed HEAD as well.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { checkCommand, installCommand } from './release/check-command.ts';
import { checkLibraries } from './release/check-libraries.ts';
import { CHECKOUT, readManifest } from './release/libraries.ts';
import { run } from './release/shell.ts';

const scratch = mkdtempSync(join(tmpdir(), 'harness-smoke-'));

async function lint(path: string): Promise<void> {
  const tarball = new Uint8Array(readFileSync(path)).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: 'warning' });
  const faults = messages.map((message) => formatMessage(message, pkg));
  if (faults.length > 0) throw new Error(`publint refuses ${basename(path)}:\n${faults.join('\n')}`);
}

async function fromTarballs(): Promise<void> {
  const packed = await run(CHECKOUT, process.execPath, 'scripts/pack.ts', scratch);
  const tarballs = packed.trim().split('\n');
  for (const tarball of tarballs) await lint(tarball);
  const command = join(scratch, `harness-runtime-${readManifest(CHECKOUT).version}.tgz`);
  const libraries = tarballs.filter((tarball) => tarball !== command);
  await checkLibraries(join(scratch, 'libraries'), libraries);
  console.log(`${libraries.length} libraries passed publint, imported, ran and compiled.`);

  const prefix = join(scratch, 'from-tarball');
  const harness = await installCommand(prefix, command);
  await checkCommand(harness, prefix);
  await run(prefix, harness, 'demo');
  console.log('The command, from its tarball, ran a terminal and the demo, and served the console.');
}

async function fromGit(): Promise<void> {
  const [clone, prefix] = [join(scratch, 'clone'), join(scratch, 'from-git')];
  await run(scratch, 'git', 'clone', '--quiet', CHECKOUT, clone);
  const harness = await installCommand(prefix, `git+${pathToFileURL(clone)}`);
  // An install that still leans on its source must fail here.
  rmSync(clone, { recursive: true });
  await checkCommand(harness, prefix);
  console.log('The command, from git, ran a terminal and served the console.');
}

const results = await Promise.allSettled([fromTarballs(), fromGit()]);
rmSync(scratch, { recursive: true, force: true });
for (const result of results) {
  if (result.status === 'fulfilled') continue;
  console.error(result.reason);
  process.exitCode = 1;
}
