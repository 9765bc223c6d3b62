import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { z } from 'zod';

const RECORD_FILE = '.harness-runtime-place.json';
const MAX_RECORD_BYTES = 32 * 1024;

const DirectoriesSchema = z.object({
  workspace: z.string().startsWith('/'),
  home: z.string().startsWith('/'),
});

/** Where a conversation's directories are. One that was read from a home is an agent's word, so it is only text. */
export type Directories = z.infer<typeof DirectoriesSchema>;

/**
 * Before the harness starts, calls `adapt` if the home was last used at other paths, as on another worker. Says
 * whether the history fits this place: false if `adapt` failed, and `undefined` if the home has no record of a place.
 */
export async function followMove(
  host: SessionHost,
  adapt: (from: Directories) => Promise<unknown>,
): Promise<boolean | undefined> {
  const { workspace, home } = host;
  const from = await lastDirectories(host).catch(() => undefined);
  if (from?.workspace === workspace && from.home === home) return true;
  const fits = from && (await succeeds(adapt(from)));
  // The record is in the home and not in the resume token, because a restored home may be older than the token.
  await succeeds(host.writeFile(RECORD_FILE, JSON.stringify({ workspace, home })));
  return fits;
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

async function lastDirectories(host: SessionHost): Promise<Directories> {
  const file = await host.readFile(join(host.home, RECORD_FILE), MAX_RECORD_BYTES);
  return DirectoriesSchema.parse(JSON.parse(file?.text ?? ''));
}
