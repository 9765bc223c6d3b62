import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'store-sql-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const newPath = () => join(mkdtempSync(join(root, 'case-')), 'harness.db');
