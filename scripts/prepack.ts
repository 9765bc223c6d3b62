// `pnpm pack` and `pnpm publish` run this in a library's folder, and then take what it leaves in dist.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { buildLibraries } from './release/libraries.ts';

if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  console.error(
    'npm would pack the source. Use `pnpm pack`, or `node scripts/pack.ts <directory>` in the root.',
  );
  process.exit(1);
}

const stage = mkdtempSync(join(tmpdir(), 'harness-prepack-'));
try {
  buildLibraries(stage);
  rmSync('dist', { recursive: true, force: true });
  cpSync(join(stage, basename(process.cwd())), 'dist', { recursive: true });
} finally {
  rmSync(stage, { recursive: true });
}
