import { formatResult, runSuite, serverSuite } from '@harness-runtime/conformance';
import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { fakeEndpoint } from '../../../deployment/test/gateway-support.ts';
import { withoutPostgres } from '../../../store-sql/test/postgres-server.ts';
import { newCluster } from './cluster.ts';

/** Cases run side by side, with tenants of their own, since most of their time is spent waiting. */
const LANES = 4;

test('the server suite passes on two API nodes and two workers behind a proxy', async ({ skip }) => {
  skip(Boolean(withoutPostgres), withoutPostgres);
  const { start, client, proxy, model } = await newCluster();
  const nodes = await start('api', 'api', 'worker', 'worker');
  const refusing = await fakeEndpoint((response) => response.writeHead(401).end('{}'));
  const keyOf = async (tenant) => (await client.createKey({ tenant, name: 'suite' })).secret;

  async function runLane(lane) {
    const [apiKey, otherTenantApiKey] = await Promise.all([keyOf(`one-${lane}`), keyOf(`other-${lane}`)]);
    const tenant = createClient({ baseUrl: proxy.url, apiKey });
    await tenant.saveEnvironment('good', { setup: ['echo one', 'true'] });
    await tenant.saveEnvironment('bad', { setup: ['echo one', 'exit 3', 'true'] });
    const environments = { environmentId: 'good', failingEnvironmentId: 'bad' };
    // No worker has a key for the agent, so only the tenant's own make it ready.
    await tenant.saveEndpoint('working', { api: 'anthropic', baseUrl: model.url, apiKey: 'own' });
    await tenant.saveEndpoint('revoked', { api: 'anthropic', baseUrl: refusing.url, apiKey: 'own' });
    const endpoints = { endpointProviderId: 'agent', endpointId: 'working', failingEndpointId: 'revoked' };
    const suite = serverSuite({
      baseUrl: proxy.url,
      apiKey,
      otherTenantApiKey,
      ...environments,
      ...endpoints,
    });
    const cases = suite.cases.filter((_, index) => index % LANES === lane);
    return (await runSuite({ ...suite, cases })).results;
  }
  const results = (await Promise.all(Array.from({ length: LANES }, (_, lane) => runLane(lane)))).flat();
  expect(
    results
      .filter(({ status }) => status !== 'passed')
      .map(formatResult)
      .toSorted(),
  ).toEqual([
    expect.stringContaining('the server lists every feature'),
    expect.stringContaining('no URL of a repository'),
  ]);

  expect(new Set(proxy.forwarded.map(({ target }) => target)).size).toBe(2);
  const outputs = await Promise.all(nodes.map((node) => node.stop('SIGTERM')));
  expect(outputs.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  const hasRunWork = outputs.map(({ stderr }) => stderr.includes('"execution starting"'));
  expect(hasRunWork).toEqual([false, false, true, true]);
});
