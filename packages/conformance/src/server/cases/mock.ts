import { type Capability, supports } from '@harness-runtime/protocol';
import { check, checkEqual } from '../../check.ts';
import { APPROVAL, dataOf, play } from '../executions.ts';
import { serverCase } from '../server-case.ts';

export const MOCK_CAPABILITIES: Capability[] = [
  'event.streaming',
  'event.replay',
  'execution.cancel',
  'action.approval',
  'action.input',
  'artifact.list',
  'policy.enforce',
  'output.reasoning',
  'output.structured',
];

/** What breaks careless framing, escaping or storage. */
const AWKWARD_TEXT = ' a\n\ndata: b\r\n\u2028 "\\ é 😀 \u0000 ';

export const mockCases = [
  serverCase('offers the mock provider', ['MCK-1'], async (api) => {
    const mock = await api.call('getProvider', { id: 'mock' });
    check(mock.readiness.installed && mock.readiness.authenticated, 'mock to be ready', mock.readiness);
    const lacking = MOCK_CAPABILITIES.filter((name) => !supports(mock, name));
    checkEqual(lacking, [], 'the capabilities that mock lacks');
    check(!supports(mock, 'extension.mcp'), 'mock to lack extension.mcp', mock.capabilities);
  }),

  serverCase('echoes the input exactly', ['MCK-2', 'EVT-4', 'EVT-9'], async (api) => {
    const { execution } = await play(api, { input: AWKWARD_TEXT });
    checkEqual(
      [execution.state, execution.finalOutput],
      ['succeeded', AWKWARD_TEXT],
      'the state and finalOutput',
    );
    const input = ['one', 'two'].map((text) => ({ type: 'text', text }));
    checkEqual((await play(api, { input })).execution.finalOutput, 'one\n\ntwo', 'the echo of parts');
  }),

  serverCase(
    'plays a script in order',
    ['MCK-3', 'STA-1', 'STA-2', 'EVT-1', 'EVT-9', 'EVT-11'],
    async (api) => {
      const { execution, events } = await play(api, {
        config: { policy: { default: 'allow' } },
        script: [
          { reasoning: 'Let me see.' },
          { text: 'ab', repeat: 3, delayMs: 1 },
          { text: '' },
          { tool: { name: 'look', kind: 'read', input: { path: 'a.txt' }, output: 'found' } },
          { tool: { name: 'plain' } },
          APPROVAL,
          { sleepMs: 1 },
          { artifact: { name: 'a.txt', mediaType: 'text/plain' } },
          { text: 'last' },
        ],
      });
      const told = events.flatMap(({ type, data }): unknown[] => {
        if (type === 'output.text.done') return [data.text];
        if (type === 'tool.started') return [[data.name, data.kind, data.input]];
        if (type === 'tool.completed') return [[data.status, data.output]];
        return type === 'artifact.created' ? [[data.name, data.mediaType]] : [];
      });
      const wanted = [
        'ababab',
        ['look', 'read', { path: 'a.txt' }],
        ['succeeded', 'found'],
        ['plain', 'other', {}],
        ['succeeded', ''],
        ['approval', 'other', { title: 'Go on?' }],
        ['succeeded', ''],
        ['a.txt', 'text/plain'],
        'last',
      ];
      checkEqual(told, wanted, 'the messages, calls and artifacts');
      const reasoning = dataOf(events, 'output.reasoning.delta').map(({ text }) => text);
      checkEqual(reasoning.join(''), 'Let me see.', 'the reasoning');
      checkEqual(
        [execution.state, execution.finalOutput],
        ['succeeded', 'last'],
        'the state and finalOutput',
      );
    },
  ),
];
