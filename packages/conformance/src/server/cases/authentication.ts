import { type OperationId, ROUTES, type Route } from '@harness-runtime/protocol';
import { checkEqual } from '../../check.ts';
import { executionIdsIn, finish, idsOf, respond, startWaiting } from '../executions.ts';
import { listAll } from '../pages.ts';
import { needsOtherTenant, serverCase, unique } from '../server-case.ts';
import { checkNotFound } from './errors.ts';

export const authenticationCases = [
  serverCase(
    'refuses a missing or wrong key on every route',
    ['AUTH-1'],
    async (api) => {
      for (const [operation, route] of Object.entries(ROUTES) as [OperationId, Route][]) {
        if (route.public || route.feature) continue;
        for (const key of [undefined, unique()]) {
          await api.withKey(key).refuses('UNAUTHENTICATED', operation, { id: unique(), actionId: unique() });
        }
      }
    },
    ({ target }) => (target.apiKey === undefined ? 'no key was given' : undefined),
  ),

  serverCase('answers the health check without a key', ['AUTH-2'], async (api) => {
    await api.withKey(undefined).call('getHealth');
  }),

  serverCase(
    "treats another tenant's ids as unknown",
    ['AUTH-3'],
    async (api, { otherTenantApiKey }) => {
      const waiting = await startWaiting(api);
      await checkNotFound(api.withKey(otherTenantApiKey), { ...waiting, actionId: waiting.action.id });
      checkEqual(await executionIdsIn(api, waiting.conversationId), [waiting.id], "the owner's executions");
      await respond(api, waiting.action, { value: 'red' });
      checkEqual((await finish(api, waiting)).execution.finalOutput, 'red', "the owner's finalOutput");
    },
    needsOtherTenant,
  ),

  serverCase(
    "lists nothing of another tenant's",
    ['AUTH-4'],
    async (api, { otherTenantApiKey }) => {
      const { id, conversationId, action } = await startWaiting(api);
      const other = api.withKey(otherTenantApiKey);
      // The newest page is where records this new would be.
      const listed = idsOf([
        ...(await other.call('listConversations')).conversations,
        ...(await other.call('listExecutions')).executions,
        ...(await other.call('listActions')).actions,
        ...(await listAll(other, 'executions', { query: { conversationId } })),
        ...(await listAll(other, 'actions', { query: { executionId: id } })),
      ]);
      const leaked = [conversationId, id, action.id].filter((own) => listed.includes(own));
      checkEqual(leaked, [], 'the records that the other tenant sees');
    },
    needsOtherTenant,
  ),
];
