import { ProtocolError, type Usage } from '@harness-runtime/protocol';
import { z } from 'zod';
import { modelError } from '../../shared/model-error.ts';
import { TokenCountsSchema } from '../../shared/values.ts';
import type { Report } from '../dialect.ts';
import { escapeCommand, type Quirks } from '../entry.ts';
import { field, type NativeCall } from '../messages.ts';
import type { SkillSupport } from '../skills.ts';
import { changesIn } from './patch-changes.ts';

const NAME = 'GitHub Copilot CLI';
const EVENT_METHOD = 'github.com/copilot/sessionEvent';
const NOTHING: Report = { events: [] };

/** Each of these events is repeated as if the agent had said it, after its label. */
const LABELS = new Map<unknown, string>([
  ['session.error', 'Error'],
  ['session.info', 'Info'],
  ['session.warning', 'Warning'],
]);
const EVENTS = [...LABELS.keys(), 'assistant.usage', 'tool.execution_start'];

const Status = z.object({ message: z.string(), statusCode: z.int().optional() });
const Started = z.object({
  toolCallId: z.string(),
  toolName: z.string(),
  arguments: z.json().optional(),
});
type Started = z.infer<typeof Started>;

export const COPILOT_SKILLS: SkillSupport = { folder: '.copilot/skills', tool: 'skill' };

/** Copilot's own events say what its ACP messages leave out, and come just ahead of them. */
export function copilotDialect(): Quirks {
  const calls = new Map<string, Started>();
  let echo: string | undefined;

  function readEvent(type: unknown, data: unknown): Report {
    if (type === 'assistant.usage') {
      const spent = TokenCountsSchema.safeParse(data).data;
      return spent ? { spent: spent as Usage } : NOTHING;
    }
    if (type === 'tool.execution_start') {
      const started = Started.parse(data);
      calls.set(started.toolCallId, started);
      return NOTHING;
    }
    const { message, statusCode } = Status.parse(data);
    echo = `${LABELS.get(type)}: ${message}`;
    const said = message.slice(0, 2000);
    if (type === 'session.error') return { failure: failureOf(statusCode, said) };
    if (field(data, 'infoType') !== 'model_retry') return NOTHING;
    return { events: [{ type: 'notice', data: { code: 'MODEL_RETRY', message: said } }] };
  }

  return {
    clientCapabilities: { _meta: { 'github.com/copilot': { events: EVENTS } } },
    // It asks once for each file of a patch, and the first request is made to name them all.
    asksOutOfOrder: true,
    escapePrompt: escapeCommand,
    restateCall: (call) => restateCall(call, calls.get(call.toolCallId)),
    readNotification(method, params) {
      if (method === EVENT_METHOD) return readEvent(field(params, 'type'), field(params, 'data'));
      if (echo === undefined || field(field(field(params, 'update'), 'content'), 'text') !== echo) return;
      echo = undefined;
      return NOTHING;
    },
    readEnd() {
      calls.clear();
      return undefined;
    },
  };
}

function failureOf(status: number | undefined, said: string): ProtocolError {
  if (status !== undefined || /connect|network|timed? ?out/i.test(said)) return modelError(status, said);
  return new ProtocolError('PROVIDER_ERROR', `${NAME} did not finish the turn. It said: ${said}`);
}

function restateCall(native: NativeCall, started: Started | undefined): NativeCall {
  if (!started) return native;
  const name = started.toolName;
  const output = field(native.rawOutput, 'content') ?? field(native.rawOutput, 'message');
  const call = { ...native, name, ...(typeof output === 'string' && { rawOutput: output }) };
  if (name === 'apply_patch' && native.status === 'pending') {
    const changes = changesIn(String(field(started.arguments, 'input') ?? started.arguments));
    return { ...call, kind: 'edit', rawInput: {}, content: changes };
  }
  if (name !== 'bash') return call;
  const failed = [field(native.rawOutput, 'contents')].flat().some((item) => field(item, 'exitCode'));
  return {
    ...call,
    kind: 'execute',
    rawInput: { command: String(field(started.arguments, 'command') ?? '') },
    ...(failed && { status: 'failed' }),
  };
}
