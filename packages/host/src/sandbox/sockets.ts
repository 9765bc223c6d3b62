import { lstat, readFile, realpath } from 'node:fs/promises';
import type { View } from './view.ts';

/** The bridges' sockets are bound by way of /proc, and lie in the masked data directory. */
const BOUND_PATH = /^(?:\S+ +){7}(\/(?!proc\/).*)$/gm;

/** A read-only mount does not stop a connection, so the sockets that the kernel lists in such places are masked. */
export async function maskSockets(view: View): Promise<void> {
  const table = await readFile('/proc/net/unix', 'utf8').catch(() => '');
  const names = new Set(Array.from(table.matchAll(BOUND_PATH), ([, name = '']) => name));
  await Promise.all(
    Array.from(names, async (name) => {
      const path = await realpath(name).catch(() => undefined);
      if (!path || view.accessTo(path) !== 'read') return;
      if ((await lstat(path).catch(() => undefined))?.isSocket()) view.set(path, 'masked-file');
    }),
  );
}
