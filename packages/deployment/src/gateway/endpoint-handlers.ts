import { notFound } from '@harness-runtime/core/internal';
import { IdSchema, ProtocolError, validateRequest } from '@harness-runtime/protocol';
import {
  type Endpoint,
  type EndpointPage,
  DEPLOYMENT_ROUTES as ROUTES,
} from '@harness-runtime/protocol/deployment';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { randomId } from '../ids.ts';
import { type EndpointDirectory, type KeyedEndpoint, withHeaders } from './endpoint-directory.ts';
import { FORMATS } from './formats/index.ts';
import { listModels } from './list-models.ts';
import type { Upstream } from './upstream.ts';

const PAGE_SIZE = 100;
const TEST_TIMEOUT_MS = 10_000;

export function endpointHandlers(directory: EndpointDirectory, upstream: Upstream): RouteHandler[] {
  const idOf = ({ parameters }: Call): string => parameters.id ?? '';

  async function read(call: Call): Promise<KeyedEndpoint> {
    const found = await directory.find(idOf(call));
    if (found) return found;
    throw notFound('endpoint', idOf(call));
  }

  async function save({ body }: Call, id: string): Promise<Endpoint> {
    return (await directory.save(id, (earlier) => replacementOf(earlier, id, body))).endpoint;
  }

  async function list({ query }: Call): Promise<EndpointPage> {
    const { cursor, limit = PAGE_SIZE } = validateRequest(ROUTES.listEndpoints.query, query);
    const all = (await directory.list()).map(({ endpoint }) => endpoint);
    const start = cursor === undefined ? 0 : all.findIndex(({ id }) => id === cursor);
    if (start === -1)
      throw new ProtocolError('VALIDATION_ERROR', 'The cursor is not known. List again without it.');
    const end = start + Math.min(limit, PAGE_SIZE);
    return { endpoints: all.slice(start, end), nextCursor: all[end]?.id ?? null };
  }

  async function remove(call: Call): Promise<void> {
    assertSaved((await read(call)).endpoint);
    await directory.delete(idOf(call));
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
    { route: ROUTES.getEndpoint, handle: async (call) => (await read(call)).endpoint },
    { route: ROUTES.deleteEndpoint, handle: remove },
    {
      route: ROUTES.listEndpointModels,
      handle: async (call) => ({
        models: await listModels(upstream, await read(call), TEST_TIMEOUT_MS),
        nextCursor: null,
      }),
    },
  ];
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
