import { clip } from '@harness-runtime/util/internal';
import { modelError } from '../../shared/model-error.ts';
import type { Report } from '../dialect.ts';
import { escapeCommand, type Quirks } from '../entry.ts';
import { field, type NativeCall, ToolCallUpdate, textOf } from '../messages.ts';

/** Hermes sends a failed model call as one whole chunk of text, and then ends the turn normally. */
const MODEL_FAILURE = /^(?:API call failed after \d+ retries: )?HTTP ([45]\d\d): \S/;

/** A permission request has an id of its own, apart from the call that it concerns. */
const REQUEST_ID = /^(?:perm-check|edit-approval)-/;

export const HERMES_DIALECT: Quirks = {
  failsSilently: true,
  escapePrompt: escapeCommand,
  restateMessage,
  restateCall: (call: NativeCall) => (REQUEST_ID.test(call.toolCallId) ? undefined : call),
  readNotification,
};

/** A command comes whole only as the first content of its call, which the output later replaces. */
function restateMessage(_method: string, params: unknown): unknown {
  const update = field(params, 'update');
  if (field(update, 'sessionUpdate') !== 'tool_call') return params;
  const call = ToolCallUpdate.safeParse(update).data;
  const text = call?.title?.startsWith('terminal: ') ? textOf(call) : '';
  if (!text.startsWith('$ ')) return params;
  const restated = {
    name: 'terminal',
    status: 'in_progress',
    content: null,
    rawInput: { command: text.slice(2) },
  };
  return { ...(params as object), update: { ...(update as object), ...restated } };
}

function readNotification(_method: string, params: unknown): Report | undefined {
  const update = field(params, 'update');
  if (field(update, 'sessionUpdate') !== 'agent_message_chunk') return undefined;
  const text = String(field(field(update, 'content'), 'text'));
  const status = MODEL_FAILURE.exec(text)?.[1];
  return status ? { failure: modelError(Number(status), clip(text, 2000)) } : undefined;
}
