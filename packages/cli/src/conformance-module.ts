import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type ProviderDriver, scriptedModelDriver } from '@harness-runtime/conformance';
import type { Provider } from '@harness-runtime/core';
import { script } from '@harness-runtime/scripted-model';
import { messageOf, override } from '@harness-runtime/util/internal';
import { UsageError } from './exit.ts';
import { HARNESS_IDS } from './harnesses.ts';
import { findModule } from './modules/find-module.ts';
import { importProvider, ModuleThrew } from './modules/import-provider.ts';
import { scriptedEndpoint } from './scripted-harness.ts';

interface DriverFile {
  default?: ProviderDriver | ((scripted: ProviderDriver) => ProviderDriver);
  options?: unknown;
}

/** Loads a provider as the config file does, with the scripted model as its endpoint where a case has no gateway. */
export async function moduleUnderTest(
  name: string,
  driverFile: string | undefined,
  modelUrl: string,
): Promise<{ provider: Provider; driver: ProviderDriver; readable: string[] }> {
  const module = await findModule(name, resolve('package.json')).catch((error) => {
    const builtIn = [...HARNESS_IDS, 'mock'].join(', ');
    throw new UsageError(`--provider ${messageOf(error)}.\nBuilt in are: ${builtIn}.`);
  });
  const given = driverFile ? await importFile<DriverFile>(driverFile, 'does not exist') : {};
  const provider = await importProvider(module, given.options, (keys, problem) => {
    throw new UsageError(`${name}: ${keys.join('.')} ${problem}.`);
  }).catch((error) => {
    throw error instanceof ModuleThrew ? new UsageError(`${name}: module ${error.message}.`) : error;
  });
  const scripted = scriptedModelDriver(script);
  const [api] = provider.settings?.modelApis ?? [];
  const { default: own = api && !driverFile ? scripted : undefined } = given;
  const driver = typeof own === 'function' ? own(scripted) : own;
  if (typeof driver?.say !== 'function') {
    throw new UsageError(
      `${name} needs --driver: a file whose default export has at least the method \`say\`, as in \`export default { say: (text) => ({ input: text }) }\`.`,
    );
  }
  return {
    provider: api ? withEndpoint(provider, scriptedEndpoint(api, modelUrl)) : provider,
    driver,
    readable: module.packageDirectory ? [module.packageDirectory] : [],
  };
}

function withEndpoint(provider: Provider, endpoint: ReturnType<typeof scriptedEndpoint>): Provider {
  return override(provider, {
    open: (context) => provider.open({ ...context, endpoint: context.endpoint ?? endpoint }),
    async probe(host) {
      const found = (await provider.probe?.(host)) ?? { readiness: { installed: true } };
      return { ...found, readiness: { ...found.readiness, authenticated: true } };
    },
  });
}

/** `ifAbsent` completes a sentence about the path. The caller checks what the file exports. */
export async function importFile<Exports>(path: string, ifAbsent: string): Promise<Exports> {
  if (!existsSync(path)) throw new UsageError(`"${path}" ${ifAbsent}.`);
  return import(pathToFileURL(path).href).catch((cause) => {
    throw new UsageError(`Could not load ${path}: ${messageOf(cause)}`, { cause });
  });
}
