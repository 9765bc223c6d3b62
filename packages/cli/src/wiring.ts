import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRuntime, type Runtime, type RuntimeOptions } from '@harness-runtime/core';
import { createLocalHost, type LocalHostOptions } from '@harness-runtime/host';
import { type Client, createClient } from '@harness-runtime/sdk';
import { createApp } from '@harness-runtime/server';
import type { Settings } from './config/settings.ts';

/** The one place where settings, host, store and providers meet. Closing the runtime closes them all. */
export async function openRuntime(
  { providers, limits }: Settings,
  place: LocalHostOptions,
  keeping: Pick<RuntimeOptions, 'store' | 'retentionMs' | 'logger'> = {},
): Promise<Runtime> {
  const host = createLocalHost(place);
  // Before recovery, which must not resume a conversation that a survivor of the last server is still working in.
  const orphans = await host.reapOrphans();
  if (orphans > 0) keeping.logger?.info({ count: orphans }, 'ended processes that an earlier server left');
  const runtime = createRuntime({
    providers: providers.map(({ provider }) => provider),
    limits,
    host,
    ...keeping,
  });
  return { ...runtime, close: (options) => runtime.close(options).finally(() => host.close()) };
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
