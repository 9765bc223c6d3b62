import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMemoryStore } from '@harness-runtime/core';
import type { Files } from '@harness-runtime/core/internal';
import { createDeployment, type Deployment, type DeploymentOptions } from '@harness-runtime/deployment';
import { createLocalHost, type LocalHost, type LocalHostOptions, openSandbox } from '@harness-runtime/host';
import { removeDirectory } from '@harness-runtime/host/internal';
import { type Client, createClient } from '@harness-runtime/sdk';
import { createApp, loopbackOnly } from '@harness-runtime/server';
import { createUhp } from '@harness-runtime/uhp';
import type { Settings } from './config/settings.ts';
import { defaultDataDir } from './defaults.ts';
import { newSecret } from './secrets.ts';
import type { Served } from './serving.ts';
import { printable } from './terminal/text.ts';

interface HostOptions extends LocalHostOptions {
  /** In place of uploads and snapshots in the data directory. Snapshots need git, and read every file. */
  files?: Files | undefined;
}

export type Isolation = Awaited<ReturnType<typeof openSandbox>>;

/** The default data directory and the blobs are hidden from every command's agents, since a server may be using them. */
export function isolationOf({ sandbox, file, blobs }: Settings): Promise<Isolation> {
  const hidden = [defaultDataDir(), file, blobs && 'directory' in blobs ? blobs.directory : undefined];
  return openSandbox({ ...sandbox, hidden: hidden.filter((path) => path !== undefined) });
}

/** For a command whose agents work for the user at the keyboard, and so keep that user's network unless told otherwise. */
export function onOwnNetwork(settings: Settings): Settings {
  return { ...settings, sandbox: { ...settings.sandbox, network: settings.sandbox?.network ?? 'open' } };
}

/** Says so loudly when `auto` has found no sandbox. */
export async function isolate(settings: Settings): Promise<Isolation> {
  const isolation = await isolationOf(settings);
  if (!isolation.sandbox && settings.sandbox?.mode !== 'off') {
    console.error(
      `WARNING: agents run with NO SANDBOX, and can read and change all that this user can, keys included. So a server lets only the operator run one. ${isolation.reason} To accept that, set sandbox.mode to off.`,
    );
  }
  return isolation;
}

/** The one place where settings, host, store and providers meet. Closing the runtime closes them all. */
export async function openDeployment(
  settings: Settings,
  { files, ...hostOptions }: HostOptions,
  options: Pick<DeploymentOptions, 'store' | 'encryptionKey'> & Partial<DeploymentOptions>,
): Promise<Served & Pick<Deployment, 'createOperatorLink'> & Pick<LocalHost, 'backgroundPrograms'>> {
  const host = createLocalHost({ git: settings.git ?? undefined, ...hostOptions });
  // Before recovery, which must not resume a conversation that a survivor of the last server is still working in.
  const orphans = await host.reapOrphans();
  if (orphans > 0) options.logger?.info({ count: orphans }, 'ended processes that an earlier server left');
  if (options.logger && options.role !== 'api') {
    const limits = (await host.describeLimits()).map(({ name, detail }) => [name, detail]);
    if (limits.length > 0) options.logger.info(Object.fromEntries(limits), 'limits of each conversation');
  }
  const { runtime, authenticate, handlers, store, profiles, createOperatorLink } = await createDeployment({
    ...settings.uhp,
    ...settings.deployment,
    ...options,
    providers: settings.providers.map(({ provider }) => provider),
    dataDir: hostOptions.dataDir,
    host,
    files,
  }).catch(async (error) => {
    // Open connections to a database would keep the process from exiting.
    await Promise.allSettled([options.store.close(), host.close()]);
    throw error;
  });
  const uhp = createUhp({ runtime, store, handlers, profiles });
  return {
    authenticate,
    createOperatorLink,
    backgroundPrograms: host.backgroundPrograms,
    handlers: [...handlers, ...uhp.handlers],
    dialects: [uhp.dialect],
    runtime: { ...runtime, close: (drain) => runtime.close(drain).finally(() => host.close()) },
    corsOrigins: settings.server?.corsOrigins ?? undefined,
  };
}

/** Lends a client of a runtime in this process. Afterwards no process and no file of that runtime is left. */
export function withLocalClient<Result>(
  settings: Settings,
  hostOptions: Omit<HostOptions, 'dataDir'>,
  use: (client: Client, dataDir: string) => Promise<Result>,
): Promise<Result> {
  return withTemporaryDirectory(async (dataDir) => {
    const { runtime, backgroundPrograms, ...served } = await openDeployment(
      settings,
      { ...hostOptions, dataDir },
      {
        store: createMemoryStore(),
        encryptionKey: newSecret(),
        authenticate: loopbackOnly(),
        tenantDefaults: undefined,
      },
    );
    const { fetch } = createApp(runtime, served);
    try {
      // No connection can be lost here, and copying a large directory is a long silence.
      return await use(createClient({ baseUrl: 'http://localhost', fetch, timeoutMs: 2 ** 31 - 1 }), dataDir);
    } finally {
      const left = printable(backgroundPrograms().join(', '));
      await runtime.close();
      if (left)
        console.error(`Note: What the agent left running in the background has been stopped: ${left}.`);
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
    await removeDirectory(path);
  }
}
