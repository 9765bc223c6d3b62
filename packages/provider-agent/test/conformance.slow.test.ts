import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { providerSuite, registerSuite, scriptedModelDriver } from '@harness-runtime/conformance';
import { createLocalHost, openSandbox } from '@harness-runtime/host';
import { script, startScriptedModel } from '@harness-runtime/scripted-model';
import { NATIVE_CALLS } from '@harness-runtime/scripted-model/internal';
import { afterAll, describe, test } from 'vitest';
import { scriptedGateway } from '../../cli/src/conformance-gateway.ts';
import { remote } from '../../providers/src/remote/index.ts';
import { KEY, serve } from '../../providers/test/transport-support.ts';
import { agent } from '../src/index.ts';

const ALSO_IN_ANTHROPIC_FORMAT =
  /reports text|reasoning|reports an edit|usage|sends an image|remembers earlier|outlasts|gives way|over the window|approval pending/;

const dataDir = mkdtempSync(join(tmpdir(), 'agent-conformance-'));
const { sandbox } = await openSandbox({ network: 'open' });
const host = createLocalHost({ dataDir, env: { PATH: '/usr/bin:/bin' }, sandbox });
const model = await startScriptedModel({ strict: true });
const driver = scriptedModelDriver(script, NATIVE_CALLS.agent);

afterAll(async () => {
  await Promise.all([host.close(), model.close()]);
  await rm(dataDir, { recursive: true, force: true });
});

async function suiteOf(options, ownMethods = {}) {
  const provider = agent(options);
  const api = options.endpoint.api ?? 'openai-chat';
  const { gateway, close } = await scriptedGateway(provider.manifest.id, api, model.url);
  afterAll(close);
  return providerSuite({ provider, driver: { ...driver, ...ownMethods }, host, gateway, model });
}

registerSuite(await suiteOf({ endpoint: { baseUrl: `${model.url}/v1` } }), { describe, test, afterAll });

const anthropic = await suiteOf(
  { id: 'agent-anthropic', endpoint: { api: 'anthropic', baseUrl: model.url } },
  // Claude shows its thinking only when asked, and the agent asks only with an effort.
  { think: (thought, text) => ({ ...driver.think(thought, text), config: { effort: 'low' } }) },
);
const cases = anthropic.cases.filter(({ name }) => ALSO_IN_ANTHROPIC_FORMAT.test(name));
registerSuite({ ...anthropic, cases }, { describe, test, afterAll });

const far = await serve([agent({ endpoint: { baseUrl: `${model.url}/v1` } })], host, afterAll);
const behindServer = await remote({ id: 'agent-remote', url: far.url, apiKey: KEY, providerId: 'agent' });
const remoteSuite = providerSuite({ provider: behindServer, driver });
const passedOn = remoteSuite.cases.filter(({ name }) => /takes a steer|tool that comes after/.test(name));
registerSuite({ ...remoteSuite, cases: passedOn }, { describe, test, afterAll });
