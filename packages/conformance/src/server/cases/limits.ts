import type { Execution } from '@harness-runtime/protocol';
import { checkEqual, Mismatch } from '../../check.ts';
import { APPROVAL, dataOf, finish, LONG_SLEEP, play, start, startRequest } from '../executions.ts';
import { serverCase } from '../server-case.ts';

const outputSchema = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };

function checkExceeded({ state, error }: Execution, limit: string): void {
  const seen = [state, error?.code, error?.details?.limit];
  checkEqual(seen, ['failed', 'LIMIT_EXCEEDED', limit], 'the state, code and details.limit');
}

export const limitCases = [
  serverCase('fails an execution that runs out of time', ['LIM-1'], async (api) => {
    const { execution } = await play(api, { script: [LONG_SLEEP], config: { limits: { timeoutMs: 20 } } });
    checkExceeded(execution, 'timeoutMs');
  }),

  serverCase('does not count waiting as working time', ['LIM-2'], async (api) => {
    let outcomes: unknown[] = [];
    // A slow server can use up a small budget honestly. One that counts waiting uses up any.
    for (const timeoutMs of [150, 600, 2400]) {
      const limits = { timeoutMs };
      const first = await start(api, {
        script: [APPROVAL],
        config: { limits, policy: { timeoutMs: 2 * timeoutMs } },
      });
      const queued = await start(api, { conversationId: first.conversationId, config: { limits } });
      const ended = [await finish(api, first), await finish(api, queued)];
      outcomes = ended.map(({ execution }) => execution.error ?? execution.state);
      if (outcomes.every((outcome) => outcome === 'succeeded')) return;
    }
    throw new Mismatch('success after waiting twice timeoutMs for an approval, and in the queue', outcomes);
  }),

  serverCase('admits exactly maxSteps tool calls', ['LIM-1', 'LIM-3'], async (api) => {
    const script = ['allowed', 'denied', 'allowed'].map((name) => ({ tool: { name } }));
    const policy = { default: 'allow' as const, rules: [{ match: 'denied', decision: 'deny' as const }] };
    const within = await play(api, { script, config: { policy, limits: { maxSteps: 3 } } });
    checkEqual(within.execution.state, 'succeeded', 'the state at the limit');

    const beyond = await play(api, { script, config: { policy, limits: { maxSteps: 2 } } });
    checkExceeded(beyond.execution, 'maxSteps');
    const ran = dataOf(beyond.events, 'tool.completed').filter(({ status }) => status === 'succeeded');
    checkEqual(ran.length, 1, 'the number of calls that ran');

    const none = await play(api, {
      script: [APPROVAL],
      config: { policy: { timeoutMs: 10 }, limits: { maxSteps: 0 } },
    });
    checkExceeded(none.execution, 'maxSteps');
    checkEqual(dataOf(none.events, 'action.required'), [], 'the approvals beyond the limit');
  }),

  serverCase('refuses an outputSchema that is no schema', ['OUT-1'], async (api) => {
    const body = await startRequest(api, { config: { outputSchema: { type: 'colour' } } });
    await api.refuses('VALIDATION_ERROR', 'startExecution', { body });
  }),

  serverCase('gives a result that fits outputSchema', ['OUT-2'], async (api) => {
    const script = [{ text: 'Counting.' }, { text: '{"count": 3}' }];
    checkEqual(
      (await play(api, { script, config: { outputSchema } })).execution.result,
      { count: 3 },
      'the result',
    );
    checkEqual((await play(api, { script })).execution.result, undefined, 'the result without a schema');
  }),

  serverCase('fails a result that misses outputSchema', ['OUT-3'], async (api) => {
    for (const text of ['{"count": "three"}', 'Three.', '']) {
      const { state, error, result, finalOutput } = (
        await play(api, { script: [{ text }], config: { outputSchema } })
      ).execution;
      checkEqual(
        [state, error?.code, result, finalOutput ?? ''],
        ['failed', 'OUTPUT_INVALID', undefined, text],
        'the state, code, result and finalOutput',
      );
    }
  }),
];
