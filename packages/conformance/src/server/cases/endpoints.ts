import type { Config } from '@harness-runtime/protocol';
import { checkEqual } from '../../check.ts';
import { dataOf, executionIdsIn, play, startRequest } from '../executions.ts';
import { needsFeature, type Server, serverCase, unique } from '../server-case.ts';

/** A provider that cannot enforce a policy takes no other. */
const UNASKED: Config = { policy: { default: 'allow' } };

function needsEndpoints(server: Server): string | undefined {
  const isGiven = server.endpointProviderId && server.endpointId && server.failingEndpointId;
  return (
    needsFeature('endpoints')(server) ?? (isGiven ? undefined : 'no provider with two endpoints was given')
  );
}

export const endpointCases = [
  serverCase(
    'refuses an endpoint for a provider that takes none',
    ['END-1'],
    async (api, { endpointId: endpoint = unique() }) => {
      for (const config of [{ endpoint }, { fallbacks: [{ providerId: 'mock', endpoint }] }])
        await api.refuses('CAPABILITY_UNSUPPORTED', 'startExecution', {
          body: await startRequest(api, { config }),
        });
    },
    needsFeature('endpoints'),
  ),

  serverCase(
    'refuses an unknown endpoint, also in a fallback',
    ['END-2'],
    async (api, { endpointProviderId: providerId = '', endpointId }) => {
      const endpoint = unique();
      for (const named of [{ endpoint }, { endpoint: endpointId, fallbacks: [{ providerId, endpoint }] }]) {
        const body = await startRequest(api, { providerId, config: { ...UNASKED, ...named } });
        await api.refuses('NOT_FOUND', 'startExecution', { body });
        checkEqual(await executionIdsIn(api, body.conversationId), [], 'the executions after a refusal');
      }
    },
    needsEndpoints,
  ),

  serverCase(
    'runs each turn on the endpoint that it names',
    ['END-3'],
    async (api, { endpointProviderId: providerId, endpointId, failingEndpointId }) => {
      const { id: conversationId } = await api.call('createConversation');
      for (const endpoint of [endpointId, failingEndpointId, endpointId]) {
        const { execution } = await play(api, {
          conversationId,
          providerId,
          config: { ...UNASKED, endpoint },
        });
        const expected = endpoint === endpointId ? 'succeeded' : 'MODEL_AUTH';
        checkEqual(execution.error?.code ?? execution.state, expected, `the outcome on ${endpoint}`);
        checkEqual(execution.effectiveConfig.endpoint, endpoint, 'the recorded endpoint');
      }
    },
    needsEndpoints,
  ),

  serverCase(
    'falls back to another endpoint, and says which',
    ['END-4', 'END-5'],
    async (api, { endpointProviderId: providerId = '', endpointId, failingEndpointId }) => {
      const endpoints = [failingEndpointId, endpointId];
      const fallbacks = endpoints.map((endpoint) => ({ providerId, endpoint }));
      const config = { ...UNASKED, endpoint: failingEndpointId, fallbacks };
      const { execution, events } = await play(api, { providerId, config });
      checkEqual(execution.state, 'succeeded', 'the state after the last fallback');
      checkEqual(
        dataOf(events, 'run.rerouted').map(({ fallback, endpoint }) => [fallback, endpoint]),
        [...endpoints.entries()],
        'the fallback and the endpoint of each run.rerouted',
      );
    },
    needsEndpoints,
  ),
];
