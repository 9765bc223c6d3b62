import { access, constants, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { createMemoryStore } from '@harness-runtime/core';
import { isLoopbackHost, loopbackOnly } from '@harness-runtime/server';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { loadSettings, type Settings } from '../config/settings.ts';
import { consolePages } from '../console-pages.ts';
import { ADDRESS_FILE, DATABASE_FILE, defaultDataDir } from '../defaults.ts';
import { messageOf, UsageError } from '../exit.ts';
import { createLogger } from '../log.ts';
import { ADMIN_KEY, ENCRYPTION_KEY, findOrCreateSecret } from '../secrets.ts';
import { type Served, serveUntilStopped } from '../serving.ts';
import { startTracing } from '../tracing.ts';
import { isolate, openDeployment } from '../wiring.ts';

const DAY_MS = 86_400_000;

export interface ServeOptions {
  host: string;
  port: number;
  dataDir?: string;
  config?: string;
  store: 'sqlite' | 'memory';
  auth: boolean;
  json?: boolean;
}

/** For a command that serves something of its own making. */
export interface Preset {
  settings: Settings;
  /** What harnesses inherit, in place of this process's environment. */
  env: NodeJS.ProcessEnv;
  notes: string[];
  onReady?(signInUrl: string): void;
}

export async function serve(options: ServeOptions, preset?: Preset): Promise<void> {
  const { host, port, auth, json } = options;
  if (!auth && !isLoopbackHost(host)) {
    throw new UsageError(
      `--no-auth is refused on ${host}, where anyone who reaches it could run commands here. Drop --no-auth, or use the loopback address 127.0.0.1.`,
    );
  }
  keepHeapSmall();
  const dataDir = resolve(options.dataDir ?? defaultDataDir());
  const settings = preset?.settings ?? (await loadSettings(options.config, dataDir));
  const { sandbox } = await isolate(settings);
  await prepareDataDir(dataDir);
  const key = auth ? await findOrCreateSecret(ADMIN_KEY, dataDir) : undefined;
  const encryptionKey = await findOrCreateSecret(ENCRYPTION_KEY, dataDir);
  const { survives, retentionDays } = settings.store ?? {};
  if (survives && options.store === 'memory') {
    throw new UsageError(
      `--store memory survives nothing, so it cannot honour store.survives in ${settings.file}.`,
    );
  }
  const path = join(dataDir, DATABASE_FILE);
  const tracing = await startTracing();
  let consolePath = '/';

  async function open(): Promise<Served> {
    const { createOperatorLink, ...served } = await openDeployment(
      settings,
      { dataDir, sandbox, ...(preset && { env: preset.env }) },
      {
        store: options.store === 'sqlite' ? await openSqliteStore({ path, survives }) : createMemoryStore(),
        encryptionKey: encryptionKey.value,
        ...(key
          ? { adminKey: key.value }
          : { authenticate: loopbackOnly({ corsOrigins: settings.server?.corsOrigins ?? undefined }) }),
        retentionMs: retentionDays && Math.ceil(retentionDays * DAY_MS),
        logger: createLogger(settings.server?.logLevel),
      },
    );
    if (auth) consolePath = createOperatorLink().path;
    return { ...served, pages: consolePages() };
  }

  function onReady(url: string): void {
    const signInUrl = url + consolePath;
    if (json) console.log(JSON.stringify({ url, ...(auth && { signInUrl }), dataDir }));
    else
      console.log(
        `Console: ${signInUrl}${auth ? '\n  The link signs one browser in, within 15 minutes. `harness console` prints another.' : ''}`,
      );
    preset?.onReady?.(signInUrl);
  }

  await serveUntilStopped(open, {
    drainMs: settings.server?.drainMs,
    addressFile: join(dataDir, ADDRESS_FILE),
    host,
    port,
    json,
    onReady,
    notes: preset?.notes ?? [
      key
        ? `Admin key: in ${key.source} (send it as "Authorization: Bearer <key>")`
        : 'Admin key: none, so any program on this machine, an agent included, can start and approve work',
      `Encryption key: in ${encryptionKey.source}`,
      `Sandbox: ${sandbox ? `on, with the network ${settings.sandbox?.network ?? 'open'}` : 'OFF'}`,
      `Providers: ${settings.providers.map(({ provider }) => provider.manifest.id).join(', ')}`,
      `Config: ${settings.file ?? 'none'}`,
      `Data: ${dataDir}`,
      `Store: ${options.store === 'sqlite' ? path : 'memory, so conversations end with this process'}`,
    ],
  }).finally(() => tracing?.shutdown());
}

/** Left alone, V8 sizes its heap by the machine's memory, and lets some hundred megabytes of garbage gather under load. */
function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=50');
}

async function prepareDataDir(path: string): Promise<void> {
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    await access(path, constants.W_OK);
  } catch (cause) {
    throw new Error(
      `Cannot write to the data directory ${path} (${messageOf(cause)}). Choose another with --data-dir.`,
      { cause },
    );
  }
}
