// Builds every public package and packs it into the given directory. It writes nothing in the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildLibraries, CHECKOUT, readManifest, writeManifest } from './release/libraries.ts';

const { values, positionals } = parseArgs({
  options: { 'libraries-only': { type: 'boolean' } },
  allowPositionals: true,
});
const [directory] = positionals;
if (directory === undefined || positionals.length > 1) {
  console.error('Usage: node scripts/pack.ts <directory> [--libraries-only]');
  process.exit(2);
}

function run(cwd: string, command: string, ...args: string[]): void {
  execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
}

function buildCommand(built: string): string {
  run(CHECKOUT, process.execPath, 'scripts/build.ts', join(built, 'dist'));
  for (const name of ['bin', 'LICENSE', 'README.md']) {
    cpSync(join(CHECKOUT, name), join(built, name), { recursive: true });
  }
  const { devDependencies, scripts, packageManager, ...published } = readManifest(CHECKOUT);
  writeManifest(built, published);
  return built;
}

const destination = resolve(directory);
mkdirSync(destination, { recursive: true });
// On the destination's own file system, so that a tarball appears there whole or not at all.
const stage = mkdtempSync(join(destination, '.packing-'));
try {
  const built = buildLibraries(stage).map(({ folder }) => join(stage, folder));
  if (!values['libraries-only']) built.push(buildCommand(join(stage, 'harness-runtime')));
  run(stage, 'npm', 'pack', '--loglevel=warn', ...built);
  for (const tarball of readdirSync(stage).filter((name) => name.endsWith('.tgz'))) {
    renameSync(join(stage, tarball), join(destination, tarball));
    console.log(join(destination, tarball));
  }
} finally {
  rmSync(stage, { recursive: true, force: true });
}
