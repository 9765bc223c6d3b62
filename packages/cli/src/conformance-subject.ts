import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  mockDriver,
  providerSuite,
  type StoreSuiteOptions,
  type Suite,
  scriptedModelDriver,
  serverSuite,
  storeSuite,
} from '@harness-runtime/conformance';
import { createMemoryStore, type ModelApi } from '@harness-runtime/core';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { mock } from '@harness-runtime/provider-mock';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { NATIVE_CALLS } from '@harness-runtime/scripted-model/internal';
import { openSqliteStore } from '@harness-runtime/store-sql';
import { messageOf } from '@harness-runtime/util/internal';
import { modelFor, scriptedGateway } from './conformance-gateway.ts';
import { importFile, moduleUnderTest } from './conformance-module.ts';
import { UsageError } from './exit.ts';
import { findHarness } from './harnesses.ts';
import { scriptedEnvironment, scriptedHarness } from './scripted-harness.ts';
import { withTemporaryDirectory } from './wiring.ts';

export interface Subject {
  url?: string;
  key?: string;
  otherTenantKey?: string;
  environment?: string;
  failingEnvironment?: string;
  gitUrl?: string;
  endpointProvider?: string;
  endpoint?: string;
  failingEndpoint?: string;
  provider?: string;
  driver?: string;
  api?: ModelApi | undefined;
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
    const { environment: environmentId, failingEnvironment: failingEnvironmentId, gitUrl } = subject;
    const endpoints = {
      endpointProviderId: subject.endpointProvider,
      endpointId: subject.endpoint,
      failingEndpointId: subject.failingEndpoint,
    };
    const options = { baseUrl: url, ...keys, ...endpoints, environmentId, failingEnvironmentId, gitUrl };
    return use(asUsage('--url', () => serverSuite(options)));
  }
  if (provider) return withProviderSuite(provider, subject, signal, use);
  if (store === 'memory') return use(storeSuite({ open: createMemoryStore }));
  if (store === 'sqlite') {
    return withTemporaryDirectory((directory) =>
      use(storeSuite({ open: () => openSqliteStore({ path: join(directory, `${randomUUID()}.db`) }) })),
    );
  }
  if (!store) throw new UsageError('Say what to check, with one of --url, --provider and --store.');
  const exported = await importFile<StoreSuiteOptions>(
    store,
    'is neither a file nor built in (memory, sqlite)',
  );
  return use(asUsage(store, () => storeSuite(exported)));
}

async function withProviderSuite<Result>(
  name: string,
  { driver: driverFile, api: wantedApi }: Subject,
  signal: AbortSignal,
  use: Use<Result>,
): Promise<Result> {
  const harness = findHarness(name);
  if (driverFile && (harness || name === 'mock'))
    throw new UsageError(`--driver is for a module. ${name} is built in, and has its own.`);
  if (name === 'mock') {
    refuseApi(name, wantedApi);
    return use(providerSuite({ provider: mock(), driver: mockDriver }));
  }
  const model = await startScriptedModel({ strict: true, listedModel: wantedApi && modelFor(wantedApi) });
  try {
    const { provider, driver, readable } = harness
      ? {
          provider: await scriptedHarness(harness, model.url, signal),
          driver: scriptedModelDriver(script, NATIVE_CALLS[harness.id]),
          readable: [],
        }
      : await moduleUnderTest(name, driverFile, model.url);
    const [api] = provider.settings?.modelApis ?? [];
    if (!api) refuseApi(name, wantedApi);
    const env = harness || api ? scriptedEnvironment() : process.env;
    return await withTemporaryDirectory(async (dataDir) => {
      // The suite's MCP server and the scripted model listen on this machine's loopback.
      const { sandbox } = await openSandbox({ readable, network: 'open' });
      const host = createLocalHost({ dataDir, env, sandbox });
      const opened = api && (await scriptedGateway(provider.manifest.id, wantedApi ?? api, model.url));
      try {
        return await use(
          asUsage(name, () => providerSuite({ provider, driver, host, gateway: opened?.gateway, model })),
        );
      } finally {
        await Promise.all([host.close(), opened?.close()]);
      }
    });
  } finally {
    await model.close();
  }
}

function refuseApi(name: string, api: ModelApi | undefined): void {
  if (api)
    throw new UsageError(`--api is for a provider that takes a model endpoint, and ${name} takes none.`);
}

function asUsage<Value>(subject: string, make: () => Value): Value {
  try {
    return make();
  } catch (cause) {
    throw new UsageError(`${subject}: ${messageOf(cause)}`, { cause });
  }
}
