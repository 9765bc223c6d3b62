import { z } from 'zod';
import { field, type NativeCall } from '../messages.ts';
import { Arguments, argumentsOf } from './call-arguments.ts';
import { changesIn } from './patch-changes.ts';

/** Copilot's own event for the start of a call. */
export const Started = z.object({
  toolCallId: z.string(),
  toolName: z.string(),
  arguments: z.json().optional(),
  parentToolCallId: z.string().optional(),
  mcpServerName: z.string().optional(),
  mcpToolName: z.string().optional(),
});
export type Started = z.infer<typeof Started>;

/** Only the arguments that a tool reads are kept, so that others cannot change how the call is judged. */
export function restateCall(native: NativeCall, started: Started | undefined): NativeCall {
  if (!started) return native;
  const { toolName: name, mcpServerName, mcpToolName, parentToolCallId: parentCallId } = started;
  const given = Arguments.parse(started.arguments);
  const output = field(native.rawOutput, 'content') ?? field(native.rawOutput, 'message');
  const call = { ...native, name, parentCallId, ...(typeof output === 'string' && { rawOutput: output }) };
  if (mcpServerName)
    return { ...call, kind: 'mcp', name: `mcp__${mcpServerName}__${mcpToolName}`, rawInput: given };
  switch (name) {
    case 'bash': {
      const failed = [field(native.rawOutput, 'contents')].flat().some((item) => field(item, 'exitCode'));
      const rawInput = { command: String(given.command ?? '') };
      return { ...call, kind: 'execute', rawInput, ...(failed && { status: 'failed' }) };
    }
    case 'apply_patch': {
      if (native.status === 'completed' || native.status === 'failed') return call;
      return {
        ...call,
        kind: 'edit',
        rawInput: {},
        content: changesIn(String(given.input ?? started.arguments)),
      };
    }
    case 'create':
    case 'edit':
      return { ...call, kind: 'edit', rawInput: { path: given.path ?? null } };
    case 'view':
      return { ...call, kind: 'read', rawInput: { path: given.path ?? null } };
    case 'glob':
    case 'grep':
    case 'rg': {
      const search = { pattern: given.pattern ?? null, path: given.paths ?? given.path ?? null };
      const names = { shell: 'bash', folder: 'cwd', glob: 'glob', grep: name };
      return { ...call, kind: 'read', locations: [], rawInput: argumentsOf(search, name, names) };
    }
    default:
      return call;
  }
}
