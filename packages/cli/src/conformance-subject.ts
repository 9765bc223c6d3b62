import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  mockDriver,
  type ProviderSuiteOptions,
  providerSuite,
  type StoreSuiteOptions,
  type Suite,
  scriptedModelDriver,
  serverSuite,
  storeSuite,
} from '@harness-runtime/conformance';
import { createMemoryStore } from '@harness-runtime/core';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { NATIVE_CALLS } from '@harness-runtime/scripted-model/internal';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { messageOf, UsageError } from './exit.ts';
import { findHarness, HARNESS_IDS } from './harnesses.ts';
import { scriptedEnvironment, scriptedHarness } from './scripted-harness.ts';
import { withTemporaryDirectory } from './wiring.ts';

export interface Subject {
  url?: string;
  key?: string;
  otherTenantKey?: string;
  provider?: string;
  store?: string;
}

type Use<Result> = <Shared>(suite: Suite<Shared>) => Promise<Result>;

/** Lends the suite for what the user named, and afterwards ends whatever had to be started for it. */
export async function withSuite<Result>(
  subject: Subject,
  signal: AbortSignal,
  use: Use<Result>,
): Promise<Result> {
  const { url, provider, store } = subject;
  if (url) {
    const keys = { apiKey: subject.key || undefined, otherTenantApiKey: subject.otherTenantKey || undefined };
    return use(asUsage('--url', () => serverSuite({ baseUrl: url, ...keys })));
  }
  if (provider) return withProviderSuite(provider, signal, use);
  if (store === 'memory') return use(storeSuite({ open: createMemoryStore }));
  if (store === 'sqlite') {
    return withTemporaryDirectory((directory) =>
      use(storeSuite({ open: () => openSqliteStore({ path: join(directory, `${randomUUID()}.db`) }) })),
    );
  }
  if (!store) throw new UsageError('Say what to check, with one of --url, --provider and --store.');
  const exported = await importModule<StoreSuiteOptions>(store, ['memory', 'sqlite']);
  return use(asUsage(store, () => storeSuite(exported)));
}

async function withProviderSuite<Result>(
  name: string,
  signal: AbortSignal,
  use: Use<Result>,
): Promise<Result> {
  if (name === 'mock') return use(providerSuite({ provider: mock(), driver: mockDriver }));
  const harness = findHarness(name);
  if (!harness) {
    return withHost(await importModule(name, [...HARNESS_IDS, 'mock']), process.env);
  }
  const model = await startScriptedModel();
  try {
    const provider = await scriptedHarness(harness, model.url, signal);
    const driver = scriptedModelDriver(script, NATIVE_CALLS[harness.id]);
    return await withHost({ provider, driver }, scriptedEnvironment());
  } finally {
    await model.close();
  }

  function withHost({ provider, driver }: ProviderSuiteOptions, env: NodeJS.ProcessEnv): Promise<Result> {
    return withTemporaryDirectory(async (dataDir) => {
      const { sandbox } = await openSandbox();
      const host = createLocalHost({ dataDir, env, sandbox });
      return use(asUsage(name, () => providerSuite({ provider, driver, host }))).finally(() => host.close());
    });
  }
}

/** The suites check what the module exports. */
async function importModule<Exports>(path: string, builtIn: string[]): Promise<Exports> {
  if (!existsSync(path)) {
    throw new UsageError(`"${path}" is neither a file nor built in (${builtIn.join(', ')}).`);
  }
  return import(pathToFileURL(path).href).catch((cause) => {
    throw new Error(`Could not load ${path}: ${messageOf(cause)}`, { cause });
  });
}

function asUsage<Value>(subject: string, make: () => Value): Value {
  try {
    return make();
  } catch (cause) {
    throw new UsageError(`${subject}: ${messageOf(cause)}`, { cause });
  }
}
