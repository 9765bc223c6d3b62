import type { EventDraft, ExecutionEvent } from '@harness-runtime/protocol';

export const MARKUP = '<img src=x onerror="document.title=1">';
const START = Date.parse('2026-01-01T00:00:00Z');

/** A draft, and the second at which it happens if that is later than the one before. */
export type Timed = EventDraft & { at?: number };

export function logOf(drafts: Timed[], executionId = 'exec_1', conversationId = 'conv_1') {
  const submission = { conversationId, providerId: 'mock', input: 'Fix the failing test.', metadata: {} };
  const queued = {
    type: 'run.queued',
    data: { ...submission, requiredCapabilities: [], effectiveConfig: {} },
  };
  let second = 0;
  return [queued as Timed, ...drafts].map(({ at, ...draft }, index) => {
    second = at ?? second;
    const time = new Date(START + second * 1000).toISOString();
    return { id: `evt_${index + 1}`, executionId, sequence: index + 1, time, ...draft } as ExecutionEvent;
  });
}

const say = (messageId: string, text: string, parentCallId?: string): Timed[] => [
  { type: 'output.text.delta', data: { messageId, text, parentCallId } },
  { type: 'output.text.done', data: { messageId, text, parentCallId } },
];
const test = { callId: 'test', name: 'Bash', kind: 'execute', input: { command: 'npm test' } } as const;
const steps = (status: 'in_progress' | 'completed') => [
  { text: 'Find the cause', status: 'completed' as const },
  { text: 'Fix it and run the tests', status },
];

/** All that a real harness can say and the mock provider cannot. */
export const RICH_TURN: Timed[] = [
  { type: 'run.starting', data: {}, at: 1 },
  { type: 'run.started', data: {}, at: 3 },
  { type: 'output.reasoning.delta', data: { messageId: 'm1', text: 'The sum is off by one.' } },
  { type: 'plan.updated', data: { steps: steps('in_progress') } },
  {
    type: 'tool.started',
    data: { callId: 'task', name: 'Task', kind: 'other', input: { description: 'Find the cause' } },
    at: 7,
  },
  { type: 'notice', data: { code: 'MODEL_RETRY', message: 'The model was busy, so it is asked again.' } },
  {
    type: 'tool.started',
    data: { callId: 'read', name: 'Read', kind: 'read', input: { path: 'sum.ts' }, parentCallId: 'task' },
  },
  {
    type: 'tool.completed',
    data: { callId: 'read', status: 'succeeded', output: MARKUP, parentCallId: 'task' },
    at: 8,
  },
  ...say('m2', 'The loop starts at **1**.', 'task'),
  { type: 'tool.completed', data: { callId: 'task', status: 'succeeded', output: 'Found.' }, at: 10 },
  { type: 'tool.started', data: { callId: 'edit', name: 'Edit', kind: 'edit', input: { path: 'sum.ts' } } },
  {
    type: 'tool.completed',
    data: {
      callId: 'edit',
      status: 'succeeded',
      output: '',
      diff: '@@ -1 +1 @@\n-let i = 1;\n+let i = 0;\n',
    },
  },
  { type: 'tool.started', data: test },
  {
    type: 'action.required',
    data: {
      id: 'act_1',
      executionId: 'exec_1',
      kind: 'approval',
      title: 'npm test',
      payload: test,
      state: 'pending',
      createdAt: '2026-01-01T00:00:10.000Z',
    },
  },
  { type: 'action.responded', data: { actionId: 'act_1', approved: true }, at: 30 },
  { type: 'tool.output.delta', data: { callId: 'test', text: '12 passed' } },
  { type: 'tool.completed', data: { callId: 'test', status: 'succeeded', output: '' }, at: 35 },
  { type: 'plan.updated', data: { steps: steps('completed') } },
  ...say(
    'm3',
    '## Fixed\n\n| Tests | Before | After |\n| - | - | - |\n| `sum` | 11 | 12 |\n\n- [x] Ran `npm test`',
  ),
  { type: 'usage.updated', data: { inputTokens: 12_400, outputTokens: 310 } },
  { type: 'run.completed', data: {}, at: 38 },
];

/** Setup, and a check that passes at the second attempt. */
export const SETUP_AND_CHECKS: Timed[] = [
  { type: 'run.starting', data: {} },
  { type: 'setup.started', data: { step: 1, command: 'npm ci' } },
  { type: 'setup.output.delta', data: { step: 1, text: 'added ' } },
  { type: 'setup.output.delta', data: { step: 1, text: '3 packages' } },
  { type: 'setup.completed', data: { step: 1, exitCode: 0 } },
  { type: 'run.started', data: {} },
  ...say('first', 'Done.'),
  { type: 'check.started', data: { attempt: 1, result: 'unchecked' } },
  { type: 'check.completed', data: { attempt: 1, passed: false, exitCode: 1, output: '1 failed' } },
  ...say('second', 'Fixed.'),
  { type: 'check.started', data: { attempt: 2 } },
  { type: 'check.completed', data: { attempt: 2, passed: true, exitCode: 0, output: 'ok' } },
  { type: 'run.completed', data: {} },
];
