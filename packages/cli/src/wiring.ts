import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore, createRuntime, type Files, type RuntimeOptions } from '@harness-runtime/core';
import { createDeployment } from '@harness-runtime/deployment';
import { createLocalHost, type LocalHostOptions } from '@harness-runtime/host';
import { type Client, createClient } from '@harness-runtime/sdk';
import { createApp } from '@harness-runtime/server';
import type { Settings } from './config/settings.ts';
import type { Served } from './serving.ts';

interface Place extends LocalHostOptions {
  /** `deployment` is uploads, snapshots and profiles in the data directory. Snapshots need git, and read every file. */
  files?: 'deployment' | Files | undefined;
}

/** The one place where settings, host, store and providers meet. Closing the runtime closes them all. */
export async function openRuntime(
  { providers, limits, roots, maxUploadBytes }: Settings,
  { files, ...place }: Place,
  keeping: Pick<RuntimeOptions, 'store' | 'retentionMs' | 'logger'> = {},
): Promise<Served> {
  const { dataDir } = place;
  const { store = createMemoryStore() } = keeping;
  const host = createLocalHost(place);
  // Before recovery, which must not resume a conversation that a survivor of the last server is still working in.
  const orphans = await host.reapOrphans();
  if (orphans > 0) keeping.logger?.info({ count: orphans }, 'ended processes that an earlier server left');
  const deployment =
    files === 'deployment' ? createDeployment({ dataDir, host, store, roots, maxUploadBytes }) : undefined;
  const runtime = createRuntime({
    ...keeping,
    providers: providers.map(({ provider }) => provider),
    limits,
    host,
    store,
    files: files === 'deployment' ? deployment?.files : files,
    profiles: deployment?.profiles,
  });
  return {
    runtime: { ...runtime, close: (options) => runtime.close(options).finally(() => host.close()) },
    handlers: deployment?.handlers,
  };
}

/** Lends a client of a runtime in this process. Afterwards no process and no file of that runtime is left. */
export function withLocalClient<Result>(
  settings: Settings,
  place: Omit<Place, 'dataDir'>,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  return withTemporaryDirectory(async (dataDir) => {
    const { runtime, handlers } = await openRuntime(settings, { ...place, dataDir });
    const { fetch } = createApp(runtime, { handlers });
    try {
      // No connection can be lost here, and copying a large directory is a long silence.
      return await use(createClient({ baseUrl: 'http://localhost', fetch, timeoutMs: 2 ** 31 - 1 }));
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
