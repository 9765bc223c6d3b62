import { type OperationId, PROTOCOL_VERSION, type RequestErrorCode } from '@harness-runtime/protocol';
import { check, checkEqual } from '../../check.ts';
import type { Call } from '../api.ts';
import { finish, play, respond, startRequest, startWaiting } from '../executions.ts';
import { needsLimitWithin, serverCase, unique } from '../server-case.ts';

const FEATURES = [
  'profiles',
  'files',
  'workspaces',
  'fork',
  'rewind',
  'rules',
  'search',
  'conversationEvents',
  'checks',
  'environments',
  'endpoints',
] as const;

export const requestCases = [
  serverCase('describes itself and its version', ['HTTP-1', 'VER-1'], async (api, { runtime }) => {
    await api.call('getHealth');
    const { protocolVersion } = runtime;
    check(protocolVersion >= PROTOCOL_VERSION, `the version ${PROTOCOL_VERSION} or later`, protocolVersion);
  }),

  serverCase('reads an absent or empty body as {}', ['HTTP-3', 'MOD-1'], async (api) => {
    for (const call of [{}, { body: '' }, { body: {} }]) {
      checkEqual((await api.call('createConversation', call)).metadata, {}, 'absent metadata');
    }
  }),

  serverCase('does nothing for an unknown path or verb', ['HTTP-2'], async (api) => {
    await api.refuses('NOT_FOUND', 'getRuntime', { path: `/v1/${unique()}` });
    const waiting = await startWaiting(api);
    const { id, action } = waiting;
    for (const path of [`${id}:pause`, `${id}:cancelled`, `${id}/actions/${action.id}:ignore`]) {
      await api.refuses('NOT_FOUND', 'cancelExecution', { path: `/v1/executions/${path}`, body: {} });
    }
    checkEqual((await api.call('getExecution', { id })).state, 'awaiting_input', 'the state afterwards');
    await respond(api, action, { value: 'red' });
    await finish(api, waiting);
  }),

  serverCase('refuses a body that is not JSON or misses its schema', ['HTTP-4'], async (api) => {
    for (const body of ['{"metadata":', '[]', 'null', { metadata: 'text' }, { idempotencyKey: '' }]) {
      await api.refuses('VALIDATION_ERROR', 'createConversation', { body });
    }
    const request = await startRequest(api);
    const faults = [
      { input: '' },
      { input: undefined },
      { providerId: undefined },
      { profileId: unique() },
      { config: { policy: { default: 'maybe' } } },
      { config: { limits: { timeoutMs: -1 } } },
    ];
    for (const fault of faults) {
      await api.refuses('VALIDATION_ERROR', 'startExecution', { body: { ...request, ...fault } });
    }
  }),

  serverCase('refuses an unknown field at any level', ['HTTP-4', 'PRE-4'], async (api) => {
    const unknown = { [unique()]: true };
    await api.refuses('VALIDATION_ERROR', 'createConversation', { body: unknown });
    const request = await startRequest(api);
    for (const extra of [unknown, { config: unknown }, { config: { policy: unknown } }]) {
      await api.refuses('VALIDATION_ERROR', 'startExecution', { body: { ...request, ...extra } });
    }
  }),

  serverCase('refuses a query that misses its schema', ['HTTP-4'], async (api) => {
    for (const query of [{ limit: 0 }, { limit: 'ten' }, { state: 'asleep' }, { [unique()]: 1 }]) {
      await api.refuses('VALIDATION_ERROR', 'listExecutions', { query });
    }
  }),

  serverCase(
    'refuses a body above its stated size',
    ['HTTP-5'],
    async (api, { runtime }) => {
      const body = '{}'.padEnd(runtime.limits.maxBodyBytes + 1);
      await api.refuses('PAYLOAD_TOO_LARGE', 'createConversation', { body });
    },
    needsLimitWithin('maxBodyBytes', 2 ** 26),
  ),

  serverCase(
    'refuses a body nested beyond its stated depth',
    ['HTTP-6'],
    async (api, { runtime }) => {
      const nested = (depth: number): string =>
        `{"metadata":{"list":${'['.repeat(depth - 2)}${']'.repeat(depth - 2)}}}`;
      const { maxJsonDepth } = runtime.limits;
      await api.call('createConversation', { body: nested(maxJsonDepth) });
      await api.refuses('VALIDATION_ERROR', 'createConversation', { body: nested(maxJsonDepth + 1) });
    },
    needsLimitWithin('maxJsonDepth', 512),
  ),

  serverCase(
    'refuses the optional features that it does not list',
    ['HTTP-10'],
    async (api, { runtime }) => {
      const request = await startRequest(api);
      const id = request.conversationId;
      const unsupported = 'CAPABILITY_UNSUPPORTED';
      const uses: Record<(typeof FEATURES)[number], [RequestErrorCode, OperationId, Call]> = {
        profiles: [
          unsupported,
          'startExecution',
          { body: { ...request, providerId: undefined, profileId: unique() } },
        ],
        files: [
          unsupported,
          'startExecution',
          { body: { ...request, input: [{ type: 'file', fileId: unique() }] } },
        ],
        workspaces: [unsupported, 'createConversation', { body: { workspace: { path: `/${unique()}` } } }],
        fork: ['NOT_FOUND', 'forkConversation', { id }],
        rewind: [
          'NOT_FOUND',
          'rewindConversation',
          { id, body: { executionId: (await play(api, request)).execution.id } },
        ],
        rules: ['NOT_FOUND', 'listRules', { id }],
        search: [unsupported, 'listConversations', { query: { q: 'word' } }],
        conversationEvents: ['NOT_FOUND', 'listConversationEvents', { id }],
        endpoints: [unsupported, 'startExecution', { body: { ...request, config: { endpoint: unique() } } }],
        checks: [
          unsupported,
          'startExecution',
          { body: { ...request, config: { check: { command: 'true' } } } },
        ],
        environments: [unsupported, 'createConversation', { body: { environmentId: unique() } }],
      };
      for (const feature of FEATURES) {
        if (!runtime.features.includes(feature)) await api.refuses(...uses[feature]);
      }
    },
    ({ runtime }) =>
      FEATURES.every((name) => runtime.features.includes(name))
        ? 'the server lists every feature'
        : undefined,
  ),
];
