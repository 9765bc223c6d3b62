import type { ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';
import type { JsonRpcError } from '../../shared/json-rpc.ts';
import { serverFailure } from '../../shared/mcp-errors.ts';
import { modelError } from '../../shared/model-error.ts';
import { CallTokensSchema } from '../../shared/values.ts';
import type { Report } from '../dialect.ts';
import { escapeCommand, type Quirks } from '../entry.ts';
import { field, type NativeCall } from '../messages.ts';
import { argumentsOf } from './call-arguments.ts';

const Tokens = z.object({
  inputTokens: CallTokensSchema,
  outputTokens: CallTokensSchema,
  cachedReadTokens: CallTokensSchema.optional(),
});
const Retry = z.object({ status: z.int().optional(), message: z.string() });
const McpFailure = z.object({ name: z.string() });

const TOOL_NAMES = { shell: 'run_shell_command', folder: 'directory', glob: 'glob', grep: 'grep_search' };

export const QWEN_DIALECT: Quirks = {
  failsSilently: true,
  unofferedRequests: ['craft/drainMidTurnQueue'],
  escapePrompt: escapeCommand,
  restateCall,
  readNotification,
  readError,
};

function restateCall(native: NativeCall): NativeCall {
  const name = String(field(native._meta, 'toolName') ?? 'tool');
  if (name.startsWith('mcp__')) return { ...native, name, kind: 'mcp' };
  return { ...native, name, kind: 'other', rawInput: argumentsOf(native.rawInput, name, TOOL_NAMES) };
}

function readNotification(method: string, params: unknown): Report | undefined {
  if (method === 'session/update') {
    const usage = field(field(field(params, 'update'), '_meta'), 'usage');
    if (!usage) return undefined;
    const { cachedReadTokens, ...spent } = Tokens.parse(usage);
    if (spent.inputTokens === 0) return undefined;
    return { spent: { ...spent, ...(cachedReadTokens && { cacheReadTokens: cachedReadTokens }) } };
  }
  if (method === '_qwen/retry') {
    const { status, message } = Retry.parse(params);
    return { retry: message, failure: modelError(status, message.slice(0, 2000)) };
  }
  if (method === '_qwen/mcp_failure')
    return { failure: serverFailure('Qwen Code', McpFailure.parse(params).name) };
  // Its extensions lack the underscore that marks one.
  return method.startsWith('qwen/') ? { events: [] } : undefined;
}

function readError({ code, message, data }: JsonRpcError): ProtocolError | undefined {
  const said = String(field(data, 'details') ?? message).slice(0, 2000);
  const status = code >= 400 && code < 600 ? code : Number(/^([45]\d\d) /.exec(said)?.[1]);
  return status ? modelError(status, said) : undefined;
}
