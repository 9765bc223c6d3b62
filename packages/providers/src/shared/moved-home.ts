import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { z } from 'zod';

const PLACE_FILE = '.harness-runtime-place.json';
const MAX_PLACE_BYTES = 32 * 1024;

const PlaceSchema = z.object({ workspace: z.string().startsWith('/'), home: z.string().startsWith('/') });

/** Where a conversation's directories are. One that was read from a home is an agent's word, so it is only text. */
export type Place = z.infer<typeof PlaceSchema>;

/**
 * Calls `adapt` if the home was last used at other paths, as on another worker. It is for the time before the harness
 * starts. A failure is passed over, since the harness then finds no history and is given the transcript.
 */
export async function followMove(host: SessionHost, adapt: (from: Place) => Promise<unknown>): Promise<void> {
  const { workspace, home } = host;
  const from = await lastPlace(host).catch(() => undefined);
  if (from?.workspace === workspace && from.home === home) return;
  if (from) await adapt(from).catch(() => undefined);
  await host.writeFile(PLACE_FILE, JSON.stringify({ workspace, home })).catch(() => undefined);
}

async function lastPlace(host: SessionHost): Promise<Place> {
  const file = await host.readFile(join(host.home, PLACE_FILE), MAX_PLACE_BYTES);
  return PlaceSchema.parse(JSON.parse(file?.text ?? ''));
}
