import { rmdir } from 'node:fs/promises';
import type { SessionHost } from '@harness-runtime/core';

/** Replacing a path with a folder takes away whatever is there, and follows no link out of the home. */
export async function removeFromHome(host: SessionHost, paths: readonly string[]): Promise<void> {
  for (const path of paths) await rmdir(await host.writeFolder(path, []));
}
