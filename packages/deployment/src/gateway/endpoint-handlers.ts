import { notFound } from '@harness-runtime/core/internal';
import { IdSchema, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import {
  type Endpoint,
  type EndpointPage,
  DEPLOYMENT_ROUTES as ROUTES,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { OPERATOR_TENANT } from '../access/grants.ts';
import { randomId } from '../ids.ts';
import type { EndpointDirectory, KeyedEndpoint } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';
import { listModels } from './list-models.ts';
import { withHeaders } from './operator-endpoints.ts';
import type { Upstream } from './upstream.ts';

const PAGE_SIZE = 100;
const TEST_TIMEOUT_MS = 10_000;

/** An admin manages the operator's endpoints, and any other caller those of its tenant. */
export function endpointHandlers(
  { ofOperator, ofTenants }: EndpointDirectory,
  upstream: Upstream,
): RouteHandler[] {
  const idOf = ({ parameters }: Call): string => parameters.id ?? '';

  /** The one that the caller means by this id. */
  async function find({ tenant, admin }: Call['caller'], id: string): Promise<KeyedEndpoint | undefined> {
    const own = await ofTenants.find(tenant, id);
    return own ?? (admin || ofOperator.isOpenTo(tenant, id) ? ofOperator.find(id) : undefined);
  }

  async function read(call: Call): Promise<KeyedEndpoint> {
    const found = await find(call.caller, idOf(call));
    if (found) return found;
    throw notFound('endpoint', idOf(call));
  }

  async function save({ caller, body }: Call, id: string): Promise<Endpoint> {
    const found = await find(caller, id);
    if (found) managedBy(caller, found);
    const change = (earlier: KeyedEndpoint | undefined): KeyedEndpoint => replacementOf(earlier, id, body);
    if (caller.admin && !found?.endpoint.tenant) return (await ofOperator.save(id, change)).endpoint;
    // It would decide what the operator's own agents do, and those may run with no sandbox.
    if (caller.tenant === OPERATOR_TENANT)
      throw new ProtocolError(
        'FORBIDDEN',
        "Only an admin may save an endpoint for the operator's own tenant.",
      );
    const refusal = await upstream.whyPrivate({ ...change(found).endpoint, tenant: caller.tenant });
    if (refusal) throw new ProtocolError('VALIDATION_ERROR', refusal);
    return (await ofTenants.save(caller.tenant, id, change)).endpoint;
  }

  async function list({ caller: { tenant, admin }, query }: Call): Promise<EndpointPage> {
    const { cursor, limit = PAGE_SIZE } = validateRequest(ROUTES.listEndpoints.query, query);
    const own = (await ofTenants.read(tenant)).saved.map(({ endpoint }) => endpoint);
    const others = (await ofOperator.list())
      .map(({ endpoint }) => endpoint)
      .filter(({ id }) => own.every((each) => each.id !== id));
    const all = admin ? [...own, ...others] : own;
    const start = cursor === undefined ? 0 : all.findIndex(({ id }) => id === cursor);
    if (start === -1)
      throw new ProtocolError('VALIDATION_ERROR', 'The cursor is not known. List again without it.');
    const end = start + Math.min(limit, PAGE_SIZE);
    const page = { endpoints: all.slice(start, end), nextCursor: all[end]?.id ?? null };
    if (admin || cursor !== undefined) return page;
    const open = others.filter(({ id }) => ofOperator.isOpenTo(tenant, id));
    return { ...page, shared: open.map(({ id, name, api, providers }) => ({ id, name, api, providers })) };
  }

  async function remove(call: Call): Promise<void> {
    const endpoint = managedBy(call.caller, await read(call));
    assertSaved(endpoint);
    await (endpoint.tenant ? ofTenants.delete(endpoint.tenant, endpoint.id) : ofOperator.delete(endpoint.id));
  }

  async function release(call: Call): Promise<void> {
    if (await ofTenants.release(call.caller.tenant, idOf(call))) return;
    const { endpoint } = await read(call);
    throw new ProtocolError(
      'NOT_FOUND',
      `The endpoint "${endpoint.id}" is the operator's, and only a tenant's own can be released. An admin can delete it.`,
    );
  }

  return [
    {
      route: ROUTES.createEndpoint,
      handle: (call) => save(call, randomId('endp')),
    },
    {
      route: ROUTES.saveEndpoint,
      handle: async (call) => save(call, validateRequest(IdSchema, idOf(call), 'id')),
    },
    { route: ROUTES.listEndpoints, handle: list },
    { route: ROUTES.getEndpoint, handle: async (call) => managedBy(call.caller, await read(call)) },
    { route: ROUTES.deleteEndpoint, handle: remove },
    { route: ROUTES.releaseEndpoint, handle: release },
    {
      route: ROUTES.listEndpointModels,
      handle: async (call) => ({
        models: await listModels(upstream, await read(call), TEST_TIMEOUT_MS),
        nextCursor: null,
      }),
    },
  ];
}

function managedBy({ admin }: Call['caller'], { endpoint }: KeyedEndpoint): Endpoint {
  if (admin || endpoint.tenant) return endpoint;
  throw new ProtocolError(
    'FORBIDDEN',
    `The endpoint "${endpoint.id}" is the operator's. You may name it in config.endpoint, but only an admin may read or change it.`,
  );
}

function replacementOf(earlier: KeyedEndpoint | undefined, id: string, body: unknown): KeyedEndpoint {
  if (earlier) assertSaved(earlier.endpoint);
  const { api, apiKey: given, name, providers, ...rest } = validateRequest(ROUTES.saveEndpoint.body, body);
  const baseUrl = rest.baseUrl ?? FORMATS[api].defaultBaseUrl;
  const apiKey = given === undefined ? kept(earlier, 'apiKey', baseUrl) : given;
  const headers = (rest.headers === undefined ? kept(earlier, 'headers', baseUrl) : rest.headers) ?? {};
  if (!apiKey && Object.keys(headers).length === 0 && !rest.baseUrl) {
    throw new ProtocolError(
      'VALIDATION_ERROR',
      'Give an apiKey, or the baseUrl of a server that needs none.',
    );
  }
  const updatedAt = new Date().toISOString();
  const endpoint: Endpoint = {
    id,
    ...(name && { name }),
    api,
    baseUrl,
    hasApiKey: Boolean(apiKey),
    ...(providers && { providers }),
    source: 'saved',
    createdAt: earlier?.endpoint.createdAt ?? updatedAt,
    updatedAt,
  };
  return withHeaders({ endpoint, ...(apiKey && { apiKey }) }, headers);
}

/** A secret that could follow a change of address could be read back, by naming one's own server. */
function kept<Secret extends 'apiKey' | 'headers'>(
  earlier: KeyedEndpoint | undefined,
  secret: Secret,
  baseUrl: string,
): KeyedEndpoint[Secret] | undefined {
  if (!earlier?.[secret] || earlier.endpoint.baseUrl === baseUrl) return earlier?.[secret];
  throw new ProtocolError(
    'VALIDATION_ERROR',
    `The saved ${secret === 'apiKey' ? 'key is' : 'headers are'} not sent to a new baseUrl. Give ${secret} again, or null for none.`,
  );
}

function assertSaved({ id, source }: Endpoint): void {
  if (source === 'saved') return;
  throw new ProtocolError(
    'INVALID_STATE',
    `The endpoint "${id}" comes from the server's ${source === 'config' ? 'config file' : source}. Change it there, and restart the server.`,
  );
}
