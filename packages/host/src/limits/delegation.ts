import { mkdir, readdir, readFile, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { exists } from '../missing.ts';
import { statusFields } from '../process-table.ts';
import type { Cgroup } from './hierarchies.ts';

/** Version 2 lets a cgroup have either processes or children with limits, so the server moves into this child. */
const SERVER_GROUP = 'harness-server';
const MAX_TRIES = 3;

export interface Delegation {
  /** Its children have the controllers. */
  cgroup: Cgroup;
  /** Puts the cgroup back as it was, unless another server still has groups there. Never rejects. */
  release(): Promise<void>;
}

/** Readies the server's own cgroup for groups beneath it. Rejects if that cgroup is not the server's to arrange. */
export async function takeOver(own: Cgroup): Promise<Delegation> {
  if (own.version === 1) return { cgroup: own, release: async () => {} };
  const directory = basename(own.directory) === SERVER_GROUP ? dirname(own.directory) : own.directory;
  const leaf = join(directory, SERVER_GROUP);
  const control = join(directory, 'cgroup.subtree_control');
  const enabled = (await readFile(control, 'utf8')).split(/\s/);
  const missing = own.controllers.filter((name) => !enabled.includes(name));
  // Only the machine's root has no type. It may hold processes, and stays as the machine has set it up.
  if (missing.length === 0 || !(await exists(join(directory, 'cgroup.type')))) {
    const controllers = own.controllers.filter((name) => enabled.includes(name));
    return { cgroup: { ...own, directory, controllers }, release: async () => {} };
  }
  const isContainer = /^0::\/$/m.test(await readFile('/proc/self/cgroup', 'utf8'));
  if (!isContainer && !(await processesOf(directory)).every(belongsToServer))
    throw new Error(`${directory} holds other programs too`);

  async function restore(): Promise<void> {
    const children = await readdir(directory, { withFileTypes: true });
    if (children.some((child) => child.isDirectory() && child.name !== SERVER_GROUP)) return;
    await writeFile(control, missing.map((name) => `-${name}`).join(' '));
    await moveAll(leaf, directory);
    await rmdir(leaf);
  }
  const release = (): Promise<void> => restore().catch(() => {});

  await mkdir(leaf, { recursive: true });
  for (let tries = 1; ; tries++) {
    try {
      await moveAll(directory, leaf);
      await writeFile(control, missing.map((name) => `+${name}`).join(' '));
      return { cgroup: { ...own, directory }, release };
    } catch (error) {
      // A process may have been born there meanwhile.
      if (tries < MAX_TRIES) continue;
      await release();
      throw error;
    }
  }
}

/** The server, what it started, and a wrapper such as `npx`. A user's shell, which has a terminal, is none of those. */
function belongsToServer(pid: number): boolean {
  const [state, , , , terminal] = statusFields(pid);
  if (state === undefined || ancestryOf(pid).includes(process.pid)) return true;
  return terminal === '0' && ancestryOf(process.pid).includes(pid);
}

function ancestryOf(pid: number): number[] {
  return pid > 0 ? [pid, ...ancestryOf(Number(statusFields(pid)[1]))] : [];
}

async function processesOf(directory: string): Promise<number[]> {
  return (await readFile(join(directory, 'cgroup.procs'), 'utf8')).split('\n').filter(Boolean).map(Number);
}

async function moveAll(from: string, to: string): Promise<void> {
  for (const pid of await processesOf(from)) {
    await writeFile(join(to, 'cgroup.procs'), String(pid)).catch((error) => {
      if (error.code !== 'ESRCH') throw error;
    });
  }
}
