import {
  type Execution,
  type ExecutionEvent,
  MAX_JSON_DEPTH,
  PROTOCOL_VERSION,
  ROUTES,
  type RuntimeApi,
  type StreamOptions,
  validateRequest,
} from '@harness-runtime/protocol';
import type { z } from 'zod';
import manifest from '../package.json' with { type: 'json' };
import { digest } from './canonical-json.ts';
import { cancelExecution, deleteConversation, requireExecution, respondToAction } from './control.ts';
import type { Dispatcher } from './dispatcher.ts';
import { notFound } from './errors.ts';
import { newId } from './ids.ts';
import {
  DEFAULT_PAGE_SIZE,
  MAX_BODY_BYTES,
  MAX_EVENT_LENGTH,
  MAX_MESSAGE_LENGTH,
  MAX_PAGE_SIZE,
} from './limits.ts';
import { preflight, unsupportedSetting } from './preflight.ts';
import type { Services } from './services.ts';
import type { IdempotencyKey, Paged } from './store/store.ts';

/** The runtime as one tenant sees it. */
export interface TenantRuntime extends RuntimeApi {
  /** `streamEvents` in the batches that the store gives, for a transport that writes each batch at once. */
  streamEventBatches(id: string, options?: StreamOptions): AsyncIterable<readonly ExecutionEvent[]>;
}

export function createTenantRuntime(
  services: Services,
  dispatcher: Dispatcher,
  tenant: string,
): TenantRuntime {
  const { store, providers, reader, limits } = services;

  const runtime: TenantRuntime = {
    getRuntime: async () => ({
      name: 'harness-runtime',
      version: manifest.version,
      protocolVersion: PROTOCOL_VERSION,
      providers: providers.manifests(),
      features: [],
      limits: {
        maxBodyBytes: MAX_BODY_BYTES,
        maxJsonDepth: MAX_JSON_DEPTH,
        maxPageSize: MAX_PAGE_SIZE,
        maxMessageLength: MAX_MESSAGE_LENGTH,
        maxEventLength: MAX_EVENT_LENGTH,
        ...limits,
      },
    }),
    getCapabilities: async () => ({ providers: providers.manifests() }),
    getProvider: (id) => providers.status(id),

    async createConversation(given = {}) {
      const request = accept(ROUTES.createConversation.body, given);
      if (request.workspace) throw unsupportedSetting('workspace');
      const conversation = {
        id: newId('conv'),
        metadata: request.metadata ?? {},
        createdAt: new Date().toISOString(),
      };
      return store.createConversation(tenant, conversation, keyOf(request));
    },
    listConversations: async (query = {}) =>
      store.listConversations(tenant, paged(ROUTES.listConversations.query, query)),
    async getConversation(id) {
      const conversation = await store.getConversation(tenant, id);
      if (!conversation) throw notFound('conversation', id);
      return conversation;
    },
    deleteConversation: (id) => deleteConversation(services, tenant, id),

    async startExecution(given) {
      const request = accept(ROUTES.startExecution.body, given);
      const key = keyOf(request);
      // Before any check that could have changed its mind since the first time.
      const original = key && (await store.findExecution(tenant, key));
      if (original) return original;

      await runtime.getConversation(request.conversationId);
      if (request.providerId === undefined) throw unsupportedSetting('profileId');
      const provider = providers.get(request.providerId);
      const submission = preflight(request, provider);
      await providers.assertReady(provider);
      await dispatcher.recovered;
      const id = newId('exec');
      const create = (): Promise<Execution> => store.createExecution(tenant, id, submission, key);
      const execution = await dispatcher.submit(tenant, id, request.conversationId, create);
      return structuredClone(execution);
    },
    listExecutions: async (query = {}) =>
      store.listExecutions(tenant, paged(ROUTES.listExecutions.query, query)),
    getExecution: (id) => requireExecution(store, tenant, id),
    cancelExecution: async (id, request = {}) =>
      structuredClone(await cancelExecution(store, tenant, id, accept(ROUTES.cancelExecution.body, request))),

    async listEvents(id, query = {}) {
      const { after = 0, limit } = paged(ROUTES.listEvents.query, query);
      await requireExecution(store, tenant, id);
      const events = await store.readEvents(tenant, id, after, limit);
      return { events, nextCursor: events.at(-1)?.sequence ?? after };
    },
    streamEventBatches(id, options = {}) {
      validateRequest(ROUTES.listEvents.query, { after: options.after });
      return reader.follow(tenant, id, options);
    },
    async *streamEvents(id, options = {}) {
      for await (const events of runtime.streamEventBatches(id, options)) {
        for (const event of events) {
          options.signal?.throwIfAborted();
          // Live events are shared with the running turn and with other readers.
          yield structuredClone(event);
        }
      }
    },

    async listArtifacts(id, query = {}) {
      const page = paged(ROUTES.listArtifacts.query, query);
      await requireExecution(store, tenant, id);
      return store.listArtifacts(tenant, id, page);
    },
    listActions: async (query = {}) => store.listActions(tenant, paged(ROUTES.listActions.query, query)),
    async respondToAction(id, actionId, given) {
      const response = accept(ROUTES.respondToAction.body, given);
      // Recovery must see the action as pending, or it would take the execution for one that was cut off mid-turn.
      await dispatcher.recovered;
      return structuredClone(await respondToAction(store, tenant, id, actionId, response));
    },
  };
  return runtime;
}

/** A copy as it would arrive over HTTP, so that the caller's later changes to the object do not reach the log. */
function accept<Request>(schema: z.ZodType<Request>, request: unknown): Request {
  return JSON.parse(JSON.stringify(validateRequest(schema, request)));
}

function paged<Query extends { limit?: number | undefined }>(
  schema: z.ZodType<Query>,
  given: unknown,
): Paged<Query> {
  const query = validateRequest(schema, given);
  return { ...query, limit: Math.min(query.limit ?? DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE) };
}

function keyOf({
  idempotencyKey,
  ...request
}: {
  idempotencyKey?: string | undefined;
}): IdempotencyKey | undefined {
  return idempotencyKey === undefined
    ? undefined
    : { key: digest(idempotencyKey), fingerprint: digest(request) };
}
