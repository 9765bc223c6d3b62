import { readFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { readRecord, writeRecord } from '../disk.ts';

/** No backup holds it. */
const RECORD = 'intact.json';
const IntactSchema = z.object({ boot: z.string(), since: z.string() });

/**
 * The time since which this data directory has lost no write. A power loss may take the last ones of the log and of
 * the workspaces, and a backup lacks all that came after it, so each of those starts the time anew.
 */
export async function intactSince(dataDir: string): Promise<string> {
  const path = join(dataDir, RECORD);
  const boot = await bootId();
  const known = await readRecord(path, IntactSchema).catch(() => undefined);
  if (known?.boot === boot) return known.since;
  const since = new Date().toISOString();
  // On a full disk, the next start begins anew as well.
  await writeRecord(path, { boot, since }).catch(() => {});
  return since;
}

/** Where the system gives its boots no id, the hour of the boot stands for one. */
function bootId(): Promise<string> {
  return readFile('/proc/sys/kernel/random/boot_id', 'utf8').catch(() =>
    new Date(Date.now() - uptime() * 1000).toISOString().slice(0, 13),
  );
}
