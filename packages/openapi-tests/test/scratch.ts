import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export function scratch() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'openapi-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
