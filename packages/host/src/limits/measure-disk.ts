import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findTool } from '../find.ts';
import { type MeasureJob, measure } from './measure.ts';

export type DiskTools = Pick<MeasureJob, 'find' | 'bubblewrap'>;

let found: Promise<DiskTools | undefined> | undefined;

/** Resolves `undefined` without GNU find. That of BusyBox or macOS cannot print sizes. */
export function findDiskTools(): Promise<DiskTools | undefined> {
  found ??= (async () => {
    const [find, bubblewrap] = await Promise.all(['find', 'bwrap'].map(findTool));
    if (!find) return undefined;
    await promisify(execFile)(find, ['/', '-maxdepth', '0', '-printf', ''], { cwd: '/' });
    return { find, bubblewrap };
  })().catch(() => undefined);
  return found;
}

/** The bytes that these folders take, as `sandbox.limits.diskMb` counts them, or `undefined` without GNU find. */
export async function measureDisk(tenant: string, folders: string[]): Promise<number | undefined> {
  const tools = await findDiskTools();
  if (!tools) return undefined;
  const job = { ...tools, tenant, folders, times: [], byBirth: false, shouldStop: () => false };
  return folders.length === 0 ? 0 : (await measure(job)).bytes;
}
