// Compiled in a folder that holds the types generated from the three documents.
import createClient from 'openapi-fetch';
import type * as deployment from './deployment.ts';
import type * as runtime from './runtime.ts';
import type * as uhp from './uhp.ts';

function dataOf<Data>({ data, error }: { data?: Data; error?: unknown }): Data {
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

export const actionOf = ({ data }: deployment.components['schemas']['WebhookPayload']) => data.action?.title;

export async function main(baseUrl: string, key: string) {
  const client = createClient<runtime.paths & deployment.paths & uhp.paths>({
    baseUrl,
    headers: { authorization: `Bearer ${key}` },
  });
  const metadata = { ticket: { id: 7, labels: ['a'] } };
  const conversation = dataOf(await client.POST('/v1/conversations', { body: { metadata } }));
  const options = { script: [{ approval: { title: 'May I?' } }, { text: 'Done.' }] };
  const profile = dataOf(
    await client.POST('/v1/profiles', {
      body: { providerId: 'mock', config: { policy: { default: 'ask' }, options } },
    }),
  );
  const { id } = dataOf(
    await client.POST('/v1/executions', {
      body: { conversationId: conversation.id, profileId: profile.id, input: [{ type: 'text', text: 'Go' }] },
    }),
  );

  const path = { id };
  let execution: runtime.components['schemas']['Execution'];
  do {
    execution = dataOf(await client.GET('/v1/executions/{id}', { params: { path } }));
    for (const { id: actionId } of execution.pendingActions) {
      await client.POST('/v1/executions/{id}/actions/{actionId}:respond', {
        params: { path: { id, actionId } },
        body: { approved: true },
      });
    }
  } while (!execution.endedAt);

  const page = dataOf(await client.GET('/v1/executions/{id}/events', { params: { path } }));
  const response = dataOf(
    await client.POST('/uhp/v1/responses', { body: { input: 'Hello', metadata: { harness_id: 'mock' } } }),
  );
  // @ts-expect-error The types are not so loose that a request with no input compiles.
  const { error } = await client.POST('/v1/executions', { body: { conversationId: conversation.id } });
  return {
    state: execution.state,
    finalOutput: execution.finalOutput,
    lastEvent: typeof page === 'object' && page.events.at(-1)?.type,
    uhpStatus: 'status' in response && response.status,
    refusal: error?.code,
  };
}
