// Refreshes the baselines of the public types and of the OpenAPI documents. A break stops it, short of --allow-breaking.
import { spawnSync } from 'node:child_process';
import { cpSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CHECKOUT } from './release/libraries.ts';

const allowsBreaks = parseArgs({ options: { 'allow-breaking': { type: 'boolean' } } }).values[
  'allow-breaking'
];

function passes(...args: string[]): boolean {
  return spawnSync(process.execPath, args, { stdio: 'inherit' }).status === 0;
}

function stop(): never {
  console.error('The baselines are unchanged.');
  process.exit(1);
}

process.chdir(CHECKOUT);
if (!passes('scripts/generate.ts', '--check')) stop();
const openApiHolds = passes(
  'node_modules/vitest/vitest.mjs',
  'run',
  'packages/openapi-tests/test/baseline.test.ts',
);
if (!openApiHolds && !allowsBreaks) stop();
if (!passes('scripts/type-baseline.ts', ...(allowsBreaks ? ['--allow-breaking'] : []))) stop();
for (const name of globSync('*.yaml', { cwd: 'openapi' })) {
  cpSync(join('openapi', name), join('openapi/baseline', name));
}
console.log('The baselines are refreshed.');
