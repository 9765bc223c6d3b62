import { setTimeout as sleep } from 'node:timers/promises';
import type { Provider, Turn } from '@harness-runtime/core';
import {
  MockOptionsSchema,
  type MockStep,
  PROTOCOL_VERSION,
  ProtocolError,
  type ToolCall,
} from '@harness-runtime/protocol';
import packageJson from '../package.json' with { type: 'json' };
import { FAILURE_ID, stepsLeft } from './steps-left.ts';

/** Echoes its input, or plays `config.options.script`. It takes any model, effort and instructions, having no use for them. */
export function mock({ id = 'mock' }: { id?: string | undefined } = {}): Provider {
  return {
    manifest: {
      id,
      name: 'Mock',
      version: packageJson.version,
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['embedded'],
      capabilities: {
        'event.streaming': 'native',
        'execution.cancel': 'native',
        'action.approval': 'native',
        'action.input': 'native',
        'action.edit': 'native',
        'execution.steer': 'emulated',
        'execution.plan': 'emulated',
        'extension.tools': 'native',
        'model.effort': 'native',
        'action.durable': 'emulated',
        'artifact.list': 'native',
        'policy.enforce': 'native',
        'output.reasoning': 'native',
        'output.structured': 'native',
      },
    },
    settings: { model: {}, instructions: true, tools: true, modelApis: [], options: MockOptionsSchema },
    open: ({ config }) => ({
      async run(turn) {
        const { script = [{ text: turn.input }] } = MockOptionsSchema.parse(config.options ?? {});
        const { earlier = [], texts = [], failure, isFollowUp } = turn.added ?? {};
        if (failure) await say(turn, FAILURE_ID, { text: failure });
        // Each added input is one more step, so the log tells which have been echoed.
        const steps = [...script, ...[...earlier, ...texts].map((text) => ({ text }))];
        for (const [index, step] of await stepsLeft(steps, turn)) {
          turn.signal.throwIfAborted();
          if (!isFollowUp || index >= script.length) await play(step, index + 1, turn);
        }
      },
    }),
  };
}

async function play(step: MockStep, number: number, turn: Turn): Promise<void> {
  const messageId = `message_${number}`;
  const callId = `call_${number}`;
  if ('text' in step) return say(turn, messageId, step);
  if ('reasoning' in step)
    return turn.emit({ type: 'output.reasoning.delta', data: { messageId, text: step.reasoning } });
  if ('artifact' in step) return turn.emit({ type: 'artifact.created', data: step.artifact });
  if ('sleepMs' in step) return sleep(step.sleepMs, undefined, { signal: turn.signal });
  if ('fail' in step) throw new ProtocolError(step.fail.code, step.fail.message);
  if ('tool' in step) {
    const { name, kind = 'other', input = {}, output = '' } = step.tool;
    return call(turn, { callId, name, kind, input }, output);
  }
  if ('call' in step) {
    const outcome = await turn.callTool({ callId, name: step.call.name, input: step.call.input ?? {} });
    turn.signal.throwIfAborted();
    await turn.emit({ type: 'tool.completed', data: { callId, ...outcome } });
    return say(turn, messageId, { text: outcome.output });
  }
  if ('approval' in step) {
    const { title } = step.approval;
    return call(turn, { callId, name: 'approval', kind: 'other', input: { title } }, '', title);
  }
  const answers = await turn.ask([{ id: 'answer', text: step.input.title }]);
  return say(turn, messageId, { text: answers?.answer?.[0] ?? '' });
}

async function say(turn: Turn, messageId: string, step: Extract<MockStep, { text: string }>): Promise<void> {
  const { text, repeat = 1, delayMs } = step;
  for (let sent = 0; sent < repeat && text !== ''; sent++) {
    if (delayMs) await sleep(delayMs, undefined, { signal: turn.signal });
    turn.signal.throwIfAborted();
    await turn.emit({ type: 'output.text.delta', data: { messageId, text } });
  }
  await turn.emit({ type: 'output.text.done', data: { messageId } });
}

async function call(turn: Turn, toolCall: ToolCall, output: string, title?: string): Promise<void> {
  await turn.emit({ type: 'tool.started', data: toolCall });
  const approval = await turn.requestApproval(toolCall, { title, edit: (input) => input });
  turn.signal.throwIfAborted();
  const { callId } = toolCall;
  await turn.emit({
    type: 'tool.completed',
    data: approval.approved
      ? { callId, status: 'succeeded', output }
      : { callId, status: 'denied', output: approval.reason },
  });
}
