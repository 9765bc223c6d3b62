import { ProtocolError } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import { messageOf } from '@harness-runtime/util/internal';
import { allOf } from './connect.ts';
import { systemCodeOf } from './exit.ts';
import { isRemote, type ProviderReport, reportsOfServer } from './provider-report.ts';
import { found } from './targets.ts';

export interface Check {
  name: string;
  /** `off` is what the user has turned off or not set up, which is no fault. */
  status: 'ok' | 'off' | 'failed';
  detail: string;
}

export async function checkServer(
  client: Client,
  { address, isNamed }: { address: string; isNamed: boolean },
  signal: AbortSignal,
): Promise<Check[]> {
  const name = 'server';
  try {
    // Another implementation may lack the route.
    await found(client.getReadiness({ signal }));
    const { name: product, version } = await client.getRuntime({ signal });
    const [reports, endpoints] = await Promise.all([
      reportsOfServer(client),
      checkEndpoints(client, signal).catch(endpointsUnlisted),
    ]);
    const parts = [...checkProviders(reports), ...endpoints].map((check) => ({
      ...check,
      name: `server ${check.name}`,
    }));
    return [{ name, status: 'ok', detail: `${product} ${version} at ${address}` }, ...parts];
  } catch (error) {
    if (error instanceof ProtocolError && error.details?.role === 'worker')
      return [
        {
          name,
          status: 'ok',
          detail: `A worker at ${address}. Name an API node with --url to check the rest.`,
        },
      ];
    const code = systemCodeOf(error);
    // A server that crashed leaves its address behind, and a check before the next start must pass.
    if (code === 'CONNECTION_FAILED' && !isNamed)
      return [
        { name, status: 'off', detail: `None answers at ${address}. Start one with \`harness serve\`.` },
      ];
    const advice =
      code === 'UNAUTHENTICATED' ? " Give the server's key in HARNESS_API_KEY, or with --key." : '';
    return [{ name, status: 'failed', detail: messageOf(error) + advice }];
  }
}

export async function checkEndpoints(client: Client, signal: AbortSignal): Promise<Check[]> {
  const pages = await allOf((query) => client.listEndpoints(query));
  const checks = pages
    .flatMap(({ endpoints }) => endpoints)
    .map(({ id }) =>
      client.listEndpointModels(id, { signal }).then(
        ({ models }): Check => ({
          name: `endpoint ${id}`,
          status: 'ok',
          detail: `lists ${models.length} model(s)`,
        }),
        (error): Check => ({ name: `endpoint ${id}`, status: 'failed', detail: messageOf(error) }),
      ),
    );
  const detail = "Only an admin key can check the operator's.";
  const unchecked: Check[] = pages[0]?.shared?.length ? [{ name: 'endpoints', status: 'off', detail }] : [];
  return [...(await Promise.all(checks)), ...unchecked];
}

/** In groups, since a server lists every built-in harness. */
function checkProviders(reports: ProviderReport[]): Check[] {
  const group = (name: string, status: Check['status'], members: ProviderReport[]): Check[] =>
    members.length > 0 ? [{ name, status, detail: members.map(({ id }) => id).join(', ') }] : [];
  const refused = reports.filter(({ readiness }) => readiness.policyProof?.state === 'failed');
  const installed = reports.filter((report) => report.readiness.installed && !refused.includes(report));
  const missing = reports.filter(({ readiness }) => !readiness.installed);
  return [
    ...group(
      'providers',
      'ok',
      installed.filter(({ readiness }) => readiness.authenticated),
    ),
    ...group(
      'not signed in',
      'off',
      installed.filter(({ readiness }) => !readiness.authenticated),
    ),
    ...group(
      'not installed',
      'off',
      missing.filter((report) => !isRemote(report)),
    ),
    ...group('trial failed', 'failed', refused),
    ...group('not reachable', 'off', missing.filter(isRemote)),
  ];
}

function endpointsUnlisted(error: unknown): Check[] {
  const code = systemCodeOf(error);
  if (code !== 'FORBIDDEN' && code !== 'NOT_FOUND') throw error;
  const detail =
    code === 'FORBIDDEN' ? 'Only an admin key can check them.' : 'This server does not list them.';
  return [{ name: 'endpoints', status: 'off', detail }];
}
