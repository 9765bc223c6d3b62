import type { Json } from '@harness-runtime/protocol';
import { z } from 'zod';
import { shellWord } from '../describe-call.ts';
import { type Diff, field, type NativeCall } from '../messages.ts';
import { changesIn } from './patch-changes.ts';

const Outcome = z.object({ success: z.boolean(), result: z.string(), error: z.string().optional() });
const Edit = z.object({ path: z.string(), old_text: z.string().nullish(), new_text: z.string() });
const Program = z.object({ command: z.string(), args: z.array(z.string()).optional() });

/** Cline's tools take their arguments in many shapes, so a call is judged on all that it might mean. */
export function restateCall(native: NativeCall): NativeCall {
  const name = native.title?.split(': ', 1)[0] || 'tool';
  const given = native.rawInput ?? null;
  const call = { ...native, name, ...outcomeOf(native) };
  const edit = (paths: string[], changes: Diff[]): NativeCall => ({
    ...call,
    kind: 'edit',
    rawInput: { paths },
    content: changes,
  });
  switch (name) {
    case 'run_commands': {
      const commands = commandsIn(given);
      // Each runs in its own shell, so a quote in one must not hide the next. With no known `cwd`, no `match` allows.
      const rawInput = { command: commands.join('\n'), ...(commands.length > 1 && { cwd: null }) };
      return { ...call, kind: 'execute', rawInput };
    }
    case 'read_files':
      return { ...call, kind: 'read', rawInput: { paths: pathsIn(given) } };
    case 'search_codebase':
      return { ...call, kind: 'read', rawInput: { path: '.', queries: field(given, 'queries') as Json } };
    case 'fetch_web_content': {
      const urls = [field(given, 'requests')].flat().map((request) => String(field(request, 'url')));
      return { ...call, kind: 'fetch', rawInput: { url: urls.length === 1 ? String(urls[0]) : urls } };
    }
    case 'editor': {
      const { path, old_text: oldText, new_text: newText } = Edit.safeParse(given).data ?? {};
      if (path === undefined || newText === undefined) return edit([], []);
      // The arguments of an insertion do not tell what the file becomes.
      if (typeof field(given, 'insert_line') === 'number') return edit([path], []);
      return edit([path], [{ type: 'diff', path, oldText, newText }]);
    }
    case 'apply_patch': {
      const changes = changesIn(String(field(given, 'input') ?? given));
      return edit(
        changes.map(({ path }) => path),
        changes,
      );
    }
    default:
      return call;
  }
}

/** A tool that failed still completes, and says so in its result. */
function outcomeOf({ rawOutput, status }: NativeCall): Partial<NativeCall> {
  const outcomes = z.array(Outcome).safeParse([rawOutput].flat()).data;
  if (!outcomes) return {};
  return {
    rawOutput: outcomes.map(({ result, error = '' }) => result || error).join('\n'),
    status: outcomes.every(({ success }) => success) ? status : 'failed',
  };
}

function commandsIn(given: unknown): string[] {
  if (typeof given === 'string') return [given];
  if (Array.isArray(given)) return given.flatMap(commandsIn);
  if (typeof given !== 'object' || given === null) return [];
  const { command, args = [] } = Program.safeParse(given).data ?? {};
  const own = command === undefined ? [] : [[command, ...args.map(shellWord)].join(' ')];
  return [...commandsIn(field(given, 'commands')), ...own, ...commandsIn(field(given, 'cmd'))];
}

function pathsIn(given: unknown): string[] {
  if (typeof given === 'string') return [given];
  if (typeof given !== 'object' || given === null) return [];
  return Object.entries(given).flatMap(([key, value]) => (key.endsWith('_line') ? [] : pathsIn(value)));
}
