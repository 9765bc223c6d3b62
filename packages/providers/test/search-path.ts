import { delimiter, join } from 'node:path';
import { installRelease } from '@harness-runtime/host';
import { CODEX_RELEASE } from '../src/codex/index.ts';

/** OpenCode downloads ripgrep if it finds none, so on a machine without it the copy that Codex ships stands in. */
export async function searchPath() {
  return [process.env.PATH, join(await installRelease(CODEX_RELEASE), '../../codex-path')].join(delimiter);
}
