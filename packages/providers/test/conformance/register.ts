import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { providerSuite, registerSuite, scriptedModelDriver } from '@harness-runtime/conformance';
import { createLocalHost, installRelease, openSandbox } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { NATIVE_CALLS } from '@harness-runtime/scripted-model/internal';
import { afterAll, describe, expect, test } from 'vitest';
import { scriptedGateway } from '../../../cli/src/conformance-gateway.ts';
import { findHarness } from '../../src/catalogue/index.ts';
import { tryGate } from '../../src/proof/trial.ts';
import { searchPath } from '../search-path.ts';

/** Runs the provider suite on a real harness. Each harness has a file of its own, so that they run side by side. */
export async function registerHarness(id) {
  if (process.env.SKIP_PROVIDER_SUITES?.split(',').includes(id))
    return test(`provider ${id}`, ({ skip }) => skip('SKIP_PROVIDER_SUITES names it, to save time.'));
  const { create, release, modelApis } = findHarness(id);
  const basePath = modelApis[0].startsWith('openai') ? '/v1' : '';
  const dataDir = mkdtempSync(join(tmpdir(), 'provider-conformance-'));
  const PATH = await searchPath();
  const { sandbox } = await openSandbox({ network: 'open', readable: PATH.split(delimiter).slice(-1) });
  const host = createLocalHost({ dataDir, env: { PATH }, sandbox });
  const model = await startScriptedModel({ strict: true });
  const command = await installRelease(release);
  const provider = create({
    command,
    endpoint: { baseUrl: `${model.url}${basePath}`, apiKey: 'key-for-the-scripted-model' },
  });
  const { gateway, close } = await scriptedGateway(id, modelApis[0], model.url);
  afterAll(async () => {
    await Promise.all([host.close(), model.close(), close()]);
    await rm(dataDir, { recursive: true, force: true });
  });
  const driver = scriptedModelDriver(script, NATIVE_CALLS[provider.manifest.id]);
  registerSuite(providerSuite({ provider, driver, host, gateway, model }), { describe, test, afterAll });
  test('passes the trial that an untested version must', { timeout: 300_000 }, async () => {
    const candidate = { id, api: modelApis[0], create: (endpoint) => create({ command, endpoint }) };
    expect(await tryGate(host, candidate)).toEqual({ passed: true });
  });
}
