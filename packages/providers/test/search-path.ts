import { delimiter, join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { inject } from 'vitest';
import { CODEX_RELEASE } from '../src/codex/index.ts';

/** OpenCode downloads ripgrep if it finds none, so on a machine without it the copy that Codex ships stands in. */
export async function searchPath() {
  if (!inject('slow')) return process.env.PATH;
  return [process.env.PATH, join(await installRelease(CODEX_RELEASE), '../../codex-path')].join(delimiter);
}
