import type { JsonObject, ProtocolError, Usage } from '@harness-runtime/protocol';
import { z } from 'zod';
import type { JsonRpcError } from '../../shared/json-rpc.ts';
import { serverError, serverFailure } from '../../shared/mcp-errors.ts';
import { modelError } from '../../shared/model-error.ts';
import { CountSchema } from '../../shared/values.ts';
import type { Report } from '../dialect.ts';
import { escapeCommand, type Quirks } from '../entry.ts';
import { field, type NativeCall, textOf } from '../messages.ts';
import type { SkillSupport } from '../skills.ts';
import { recordedArguments } from './gemini-history.ts';
import { SERVER_FAILURE } from './gemini-patch.ts';

const NAME = 'Gemini CLI';
const RETRY = /^\[Retry \d+\/\d+\] (.+)\. Retrying in \d+s\.\.\.$/s;
/** What stands in for the output of a command that failed and printed nothing. */
const SILENT_FAILURE = /^Command (exited with code|terminated by signal): \w+$/;

const Reply = z.object({
  usage: z.object({
    inputTokens: CountSchema.min(1),
    outputTokens: CountSchema,
    thoughtTokens: CountSchema.default(0),
    cachedReadTokens: CountSchema.optional(),
  }),
});

const McpTool = z.object({ server_name: z.string(), tool_name: z.string() });

export const GEMINI_SKILLS: SkillSupport = { folder: '.gemini/skills', tool: 'activate_skill' };

export const GEMINI_DIALECT: Quirks = {
  failsSilently: true,
  escapePrompt: escapeCommand,
  findInput: recordedArguments,
  restateCall,
  readNotification,
  readUsage,
  readError,
};

function readError({ code, message, data }: JsonRpcError): ProtocolError | undefined {
  // The error's code is the model's HTTP status.
  if (code >= 400 && code < 600) return modelError(code, message.slice(0, 2000));
  const [, server, variable] = JSON.stringify(data ?? null).match(SERVER_FAILURE) ?? [];
  if (!server) return undefined;
  if (!variable) return serverFailure(NAME, server);
  return serverError(
    server,
    `${NAME} does not pass the variable ${variable} to the MCP server ${server}. Remove it, or set it in a script that starts the server.`,
  );
}

/** Gemini sends neither a tool's name nor its arguments, but a call's id begins with the name. */
function restateCall(native: NativeCall): NativeCall {
  const mcp = McpTool.safeParse(field(field(native._meta, 'gemini-cli'), 'mcp')).data;
  if (mcp) return { ...native, kind: 'mcp', name: `mcp__${mcp.server_name}__${mcp.tool_name}` };
  const name = native.toolCallId.split('__', 1)[0] || 'tool';
  const call = { ...native, name, rawInput: argumentsOf(name, native) };
  const failed =
    name === 'run_shell_command' && call.status === 'completed' && SILENT_FAILURE.test(textOf(call));
  return failed ? { ...call, status: 'failed' } : call;
}

function argumentsOf(name: string, { title = '', rawInput: recorded }: NativeCall): JsonObject {
  const text = (key: string): string => String(field(recorded, key) ?? '');
  // No `match` allows a call whose folder is not known.
  const folder = recorded ? text('dir_path') || '.' : null;
  switch (name) {
    case 'run_shell_command':
      // This tool's title is the command itself, whole.
      return { command: title, cwd: folder };
    case 'web_fetch': {
      const url = title.match(/^Fetching content from: (.+)$/s)?.[1];
      return url ? { url } : { title };
    }
    case 'glob':
      return /\.\.|(^|[{,])\s*[/~]/.test(text('pattern')) ? { title } : { title, path: folder };
    case 'grep_search':
    case 'list_directory':
      return { title, path: folder };
    case 'read_file':
    case 'replace':
    case 'write_file':
      // The locations name only the file that a link leads to.
      return { path: text('file_path') || null };
    case GEMINI_SKILLS.tool:
      return recorded ? { name: text('name') } : { title };
    default:
      return { title };
  }
}

/** A thought is a whole summary under a bold subject, which may be empty. A retry is announced as a thought. */
function readNotification(_method: string, params: unknown): Report | undefined {
  const update = field(params, 'update');
  if (field(update, 'sessionUpdate') !== 'agent_thought_chunk') return undefined;
  const text = field(field(update, 'content'), 'text');
  if (typeof text !== 'string') return undefined;
  const cause = text.match(RETRY)?.[1];
  if (!cause) return { thought: text.startsWith('****\n') ? text.slice(5) : `${text}\n\n` };
  const status = Number(cause.match(/"code": ?([45]\d\d)\b/)?.[1]) || undefined;
  return { retry: cause, failure: modelError(status, cause.slice(0, 2000)) };
}

function readUsage(reply: unknown): Usage | undefined {
  const usage = Reply.safeParse(reply).data?.usage;
  return (
    usage && {
      inputTokens: usage.inputTokens,
      outputTokens: Math.min(usage.outputTokens + usage.thoughtTokens, Number.MAX_SAFE_INTEGER),
      ...(usage.cachedReadTokens && { cacheReadTokens: usage.cachedReadTokens }),
    }
  );
}
