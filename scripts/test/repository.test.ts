import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBadImports } from '../import-rules.ts';

const root = join(import.meta.dirname, '../..');

test('imports between packages point one way', () => {
  expect(findBadImports(root)).toEqual([]);
});

test.each([
  ["import { createApp } from '@harness-runtime/server';", 'core may not depend on server'],
  ["export {\n  a,\n} from '../../server/src/app.ts';", 'must stay inside its package'],
  ["const fs = await import('node:fs');", 'core may not use that module'],
  ["import 'hono';", 'not among the dependencies'],
])('the import rules catch %j in the core', (source, fault) => {
  const copy = mkdtempSync(join(tmpdir(), 'imports-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  mkdirSync(join(copy, 'packages/core/src'), { recursive: true });
  writeFileSync(join(copy, 'packages/core/package.json'), '{}');
  writeFileSync(join(copy, 'packages/core/src/bad.ts'), source);
  expect(findBadImports(copy)).toEqual([expect.stringContaining(fault)]);
});

test('the lockfile names no registry, so it installs from any', () => {
  expect(readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8')).not.toMatch(/https?:\/\//);
});
