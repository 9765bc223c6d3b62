import { check, checkEqual } from '../../check.ts';
import { executionIdsIn, finish, idsOf, start, startRequest } from '../executions.ts';
import { needsOtherTenant, serverCase, unique } from '../server-case.ts';

export const idempotencyCases = [
  serverCase('gives the original for an equal repeat', ['IDM-1'], async (api) => {
    const creation = { body: { idempotencyKey: unique(), metadata: { n: 1 } } };
    const conversation = await api.call('createConversation', creation);
    checkEqual(await api.call('createConversation', creation), conversation, 'the repeated conversation');

    const body = await startRequest(api, { conversationId: conversation.id, idempotencyKey: unique() });
    const { execution } = await finish(api, await api.call('startExecution', { body }));
    checkEqual(
      await api.call('startExecution', { body }),
      execution,
      'the repeated execution, as it stands now,',
    );
    checkEqual(await executionIdsIn(api, conversation.id), [execution.id], 'the executions');
  }),

  serverCase('ignores the order of members and their spelling', ['IDM-2'], async (api) => {
    const { id } = await api.call('createConversation');
    const fields = `"idempotencyKey":"${unique()}","conversationId":"${id}","providerId":"mock"`;
    const first = await api.call('startExecution', {
      body: `{${fields},"input":"a","metadata":{"x":1,"y":{"p":true,"q":null}}}`,
    });
    const second = await api.call('startExecution', {
      body: `{ "metadata": {"y": {"q": null, "p": true}, "x": 1.0},\n "input": "\\u0061", ${fields} }`,
    });
    checkEqual(second.id, first.id, 'the id of the repeat');
  }),

  serverCase('refuses a used key in a different request', ['IDM-3'], async (api) => {
    const idempotencyKey = unique();
    const { id } = await api.call('createConversation', { body: { idempotencyKey } });
    const changed = { idempotencyKey, metadata: { n: 1 } };
    await api.refuses('IDEMPOTENCY_CONFLICT', 'createConversation', { body: changed });

    const body = await startRequest(api, {
      conversationId: id,
      idempotencyKey: unique(),
      metadata: { n: [1, 2] },
    });
    const original = await api.call('startExecution', { body });
    const changes = [
      { input: 'other' },
      { metadata: { n: [2, 1] } },
      { config: { policy: { default: 'ask' } } },
      { conversationId: (await api.call('createConversation')).id },
    ];
    for (const change of changes) {
      await api.refuses('IDEMPOTENCY_CONFLICT', 'startExecution', { body: { ...body, ...change } });
    }
    checkEqual(await executionIdsIn(api, id), [original.id], 'the executions');
  }),

  serverCase('creates one record for repeats that arrive at once', ['IDM-4'], async (api) => {
    const atOnce = async (send: () => Promise<{ id: string }>): Promise<string> => {
      const [id, ...others] = new Set(idsOf(await Promise.all(Array.from({ length: 8 }, send))));
      check(id && others.length === 0, 'one id in all replies', [id, ...others]);
      return id;
    };
    const creation = { body: { idempotencyKey: unique() } };
    const conversationId = await atOnce(() => api.call('createConversation', creation));
    const task = { conversationId, idempotencyKey: unique() };
    const id = await atOnce(() => start(api, task));
    checkEqual(await executionIdsIn(api, conversationId), [id], 'the executions');
    await finish(api, { id });
  }),

  serverCase('leaves the key of a refused request unused', ['IDM-5'], async (api) => {
    const body = await startRequest(api, { idempotencyKey: unique() });
    const refused = { ...body, requiredCapabilities: [unique()] };
    await api.refuses('CAPABILITY_UNSUPPORTED', 'startExecution', { body: refused });
    await finish(api, await api.call('startExecution', { body }));
  }),

  serverCase('keeps the keys of conversations and executions apart', ['IDM-6'], async (api) => {
    const idempotencyKey = unique();
    const { id: conversationId } = await api.call('createConversation', { body: { idempotencyKey } });
    await finish(api, await start(api, { conversationId, idempotencyKey }));
  }),

  serverCase(
    'keeps the keys of tenants apart',
    ['IDM-6'],
    async (api, { otherTenantApiKey }) => {
      const [body, idempotencyKey] = [{ idempotencyKey: unique() }, unique()];
      const ids: string[] = [];
      for (const tenant of [api, api.withKey(otherTenantApiKey)]) {
        const { id: conversationId } = await tenant.call('createConversation', { body });
        ids.push(conversationId, (await start(tenant, { conversationId, idempotencyKey })).id);
      }
      check(new Set(ids).size === 4, 'each tenant to get records of its own', ids);
    },
    needsOtherTenant,
  ),
];
