import type { Json, ProtocolError, Usage } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { z } from 'zod';
import { serverFailure } from '../../shared/mcp-errors.ts';
import type { McpServers } from '../../shared/mcp-secrets.ts';
import { modelError } from '../../shared/model-error.ts';
import { TokenCountsSchema } from '../../shared/values.ts';
import type { Report } from '../dialect.ts';
import { escapeCommand, type Quirks } from '../entry.ts';
import { field, type NativeCall } from '../messages.ts';
import type { SkillSupport } from '../skills.ts';
import { Arguments } from './call-arguments.ts';

const MODEL_FAILURE =
  /^(?:Ran into this error: (.+)\.\n\nPlease retry if you think .+|(Network error: .+)\n\nPlease resend .+)$/s;

const Opened = z.object({
  _meta: z.object({ extensionResults: z.array(z.object({ name: z.string(), success: z.boolean() })) }),
});

export const GOOSE_SKILLS: SkillSupport = { folder: '.goose/config/skills', tool: 'load_skill' };

export function gooseDialect(servers: McpServers): Quirks {
  return {
    // Without this, it reports the tokens of a turn's last model call alone.
    clientCapabilities: { _meta: { goose: { customNotifications: true } } },
    escapePrompt: escapeCommand,
    diffsFromArguments: true,
    restateMessage,
    restateCall: (call) => restateCall(call, Object.keys(servers)),
    readNotification,
    readOpened: (reply) => readOpened(reply, servers),
    readError: ({ code, message }) => (code === -32000 ? modelError(401, message) : undefined),
  };
}

/** A tool's name is in the `_meta` of its announcement, which later updates replace. */
function restateMessage(_method: string, params: unknown): unknown {
  const update = field(params, 'update');
  if (field(update, 'sessionUpdate') !== 'tool_call') return params;
  const name = field(field(field(field(update, '_meta'), 'goose'), 'toolCall'), 'toolName');
  return { ...Object(params), update: { ...Object(update), name } };
}

/** Only the arguments that a tool reads are kept, so that others cannot change how the call is judged. */
function restateCall(native: NativeCall, servers: string[]): NativeCall {
  const { name = '' } = native;
  // Goose writes a server's name in lower case.
  const server = servers.find((each) => name.toLowerCase().startsWith(`${each.toLowerCase()}__`));
  if (server) return { ...native, kind: 'mcp', name: `mcp__${server}${name.slice(server.length)}` };
  const call = { ...native, locations: [] };
  const {
    command = null,
    path = null,
    content,
    before,
    after,
    source = null,
    extension_name,
  } = Arguments.parse(native.rawInput);
  switch (name) {
    case 'shell':
      return { ...call, kind: 'execute', rawInput: { command } };
    case 'analyze':
    case 'tree':
      return { ...call, kind: 'read', rawInput: { path } };
    case 'read_image':
      return readImage(call, source);
    case 'extensionmanager__list_resources':
    case 'extensionmanager__read_resource': {
      const owner = servers.find((each) => each.toLowerCase() === String(extension_name).toLowerCase());
      return {
        ...call,
        kind: 'mcp',
        name: `mcp__${name.replace('extensionmanager', (own) => owner ?? own)}`,
      };
    }
    case 'write':
    case 'edit': {
      const [oldText, newText] = name === 'write' ? [null, content] : [String(before), after];
      const isWhole = typeof path === 'string' && typeof newText === 'string';
      const changes = isWhole ? [{ type: 'diff' as const, path, oldText, newText }] : [];
      return { ...call, kind: 'edit', rawInput: { path }, content: [...(native.content ?? []), ...changes] };
    }
    default:
      return call;
  }
}

/** The source of an image is a path or a URL. A read with no path counts as outside the workspace. */
function readImage(call: NativeCall, source: Json): NativeCall {
  const protocol = URL.parse(String(source))?.protocol;
  if (protocol === 'http:' || protocol === 'https:')
    return { ...call, kind: 'fetch', rawInput: { url: source } };
  return { ...call, kind: 'read', rawInput: protocol ? { source } : { path: source } };
}

function readNotification(method: string, params: unknown): Report | undefined {
  const update = field(params, 'update');
  const type = field(update, 'sessionUpdate');
  if (method === '_goose/unstable/session/update' && type === 'message_usage') {
    const spent = TokenCountsSchema.safeParse(field(update, 'usage')).data;
    return spent && { spent: spent as Usage };
  }
  // It tells of a failed model call in a message of its own making, and then ends the turn normally.
  if (type !== 'agent_message_chunk' || !String(field(update, 'messageId')).startsWith('msg_')) return;
  const [, refused, unreachable] = String(field(field(update, 'content'), 'text')).match(MODEL_FAILURE) ?? [];
  const cause = refused ?? unreachable;
  return cause ? { failure: modelError(statusOf(cause), clip(cause, 2000)) } : undefined;
}

function statusOf(cause: string): number | undefined {
  if (cause.startsWith('Rate limit exceeded')) return 429;
  return Number(cause.match(/(?:\(|status:? )([45]\d\d)\b/)?.[1]) || undefined;
}

function readOpened(reply: unknown, servers: McpServers): ProtocolError | undefined {
  const results = Opened.safeParse(reply).data?._meta.extensionResults ?? [];
  const failed = results.find(({ name, success }) => !success && Object.hasOwn(servers, name));
  return failed && serverFailure('Goose', failed.name);
}
