import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { glob, mkdir, mkdtemp, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { messageOf } from '@harness-runtime/util/internal';

const CHECKOUT = join(import.meta.dirname, '../../..');
const PACKAGE = join(CHECKOUT, 'packages/console');
const BUILDS = join(PACKAGE, 'node_modules/.cache/builds');
const TURN_MS = 120_000;
const INPUTS = [
  'packages/{console,sdk,protocol}/{src,public}/**',
  'packages/console/*.*',
  'openapi/*.yaml',
  'pnpm-lock.yaml',
];

/** The folder of the built console. In a checkout it is built first, if its source has changed since the last time. */
export async function findConsole(): Promise<string> {
  if (process.env.HARNESS_CONSOLE_DIR) return process.env.HARNESS_CONSOLE_DIR;
  if (!import.meta.filename.endsWith('.ts')) return join(import.meta.dirname, 'console');
  const built = join(BUILDS, `built-${await fingerprint()}`);
  if (existsSync(built)) return built;

  await mkdir(BUILDS, { recursive: true });
  // Renamed when whole, since several servers may build at once.
  const partial = await mkdtemp(join(BUILDS, 'partial-'));
  try {
    await buildConsole(partial);
    await rename(partial, built).catch((error) => {
      if (!existsSync(built)) throw error;
    });
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  for await (const name of glob('built-*', { cwd: BUILDS })) {
    if (name !== basename(built)) await rm(join(BUILDS, name), { recursive: true, force: true });
  }
  return built;
}

/** Vite runs one build of a project at a time, so this waits for its turn. */
async function buildConsole(outDir: string): Promise<void> {
  const vite = join(PACKAGE, 'node_modules/vite/bin/vite.js');
  const deadline = Date.now() + TURN_MS;
  for (;;) {
    try {
      await promisify(execFile)(process.execPath, [vite, 'build', '--outDir', outDir], {
        cwd: PACKAGE,
        env: { NODE_ENV: 'production', NO_COLOR: '1' },
      });
      return;
    } catch (error) {
      if (!messageOf(error).includes('another Vite build') || Date.now() > deadline) throw error;
      // At random, so that two that wait do not meet again.
      await setTimeout(500 + Math.random() * 1000);
    }
  }
}

async function fingerprint(): Promise<string> {
  const paths = (await Array.fromAsync(glob(INPUTS, { cwd: CHECKOUT }))).sort();
  const stamps = paths.map(async (path) => `${path} ${(await stat(join(CHECKOUT, path))).mtimeMs}`);
  return hash('sha256', (await Promise.all(stamps)).join('\n')).slice(0, 16);
}
