import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { chmodSync, copyFileSync, linkSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createLocalHost, type LocalHostOptions } from '../src/index.ts';

export const scope = { conversationId: 'conv_1', providerId: 'fake' };

export function temporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'host-test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** This Node may lie in root's home. */
export function nodeForAnyUser() {
  const directory = temporaryDirectory();
  chmodSync(directory, 0o755);
  const node = join(directory, 'node');
  try {
    linkSync(process.execPath, node);
  } catch {
    copyFileSync(process.execPath, node);
  }
  return node;
}

export async function openSession(options: Partial<LocalHostOptions> = {}) {
  const dataDir = options.dataDir ?? temporaryDirectory();
  const host = createLocalHost({ ...options, dataDir });
  onTestFinished(() => host.close());
  return { host, dataDir, session: await host.enter(scope) };
}

export const shell = (script: string) => ({ command: 'sh', args: ['-c', script] });

/** A `sleep` that can be told from all others by its argument, since pids differ inside a namespace. */
export function uniqueSleep() {
  const command = `sleep 120.${randomInt(1e9, 1e10)}`;
  const count = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.trim() === command).length;
  return { command, count };
}

export const patiently = { timeout: 20_000, interval: 20 };
