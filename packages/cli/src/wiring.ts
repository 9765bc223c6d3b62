import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore, createRuntime, type Runtime } from '@harness-runtime/core';
import { createLocalHost, type LocalHostOptions } from '@harness-runtime/host';
import { type Client, createClient } from '@harness-runtime/sdk';
import { createApp } from '@harness-runtime/server';
import type { Settings } from './config/settings.ts';

/** The one place where settings, host, store and providers meet. Closing the runtime closes them all. */
export async function openRuntime(settings: Settings, place: LocalHostOptions): Promise<Runtime> {
  const host = createLocalHost(place);
  await host.reapOrphans();
  const runtime = createRuntime({
    providers: settings.providers.map(({ provider }) => provider),
    limits: settings.limits,
    store: createMemoryStore(),
    host,
  });
  return { ...runtime, close: () => runtime.close().finally(() => host.close()) };
}

/** Lends a client of a runtime in this process. Afterwards no process and no file of that runtime is left. */
export function withLocalClient<Result>(
  settings: Settings,
  place: Omit<LocalHostOptions, 'dataDir'>,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  return withTemporaryDirectory(async (dataDir) => {
    const runtime = await openRuntime(settings, { ...place, dataDir });
    try {
      return await use(createClient({ baseUrl: 'http://localhost', fetch: createApp(runtime).fetch }));
    } finally {
      await runtime.close();
    }
  });
}

export async function withTemporaryDirectory<Result>(
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  const path = await mkdtemp(join(tmpdir(), 'harness-'));
  try {
    return await use(path);
  } finally {
    await rm(path, { recursive: true, force: true });
  }
}
