// Builds the command and its console into the given directory, by default dist.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { build } from 'tsdown';
import { CHECKOUT, copyInjected } from './release/libraries.ts';

const outDir = resolve(process.argv[2] ?? join(CHECKOUT, 'dist'));
const vite = 'packages/console/node_modules/vite/bin/vite.js';

await build({ cwd: CHECKOUT, outDir, logLevel: 'warn' });
copyInjected(outDir);
execFileSync(
  process.execPath,
  [vite, 'build', 'packages/console', '--outDir', join(outDir, 'console'), '--logLevel', 'warn'],
  { cwd: CHECKOUT, stdio: 'inherit' },
);
