import type { Json, JsonObject, ToolCall, ToolKind } from '@harness-runtime/protocol';
import { fileDiff } from '../shared/file-diff.ts';
import { type Locator, namesOf } from '../shared/path-names.ts';
import { isObject } from '../shared/values.ts';
import { type Diff, diffsOf, type NativeCall } from './messages.ts';

const KINDS = new Map<string | undefined, ToolKind>([
  ['read', 'read'],
  ['search', 'read'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['execute', 'execute'],
  ['fetch', 'fetch'],
  // ACP has no such kind, but a dialect can state it.
  ['mcp', 'mcp'],
]);

const MCP_NAME = /^mcp__[\w-]+__[\w.-]+$/;

/** Holds nothing that differs between two processes that make the same call, but for `callId`. */
export async function describeCall(callId: string, native: NativeCall, host: Locator): Promise<ToolCall> {
  const given = argumentsOf(native);
  const stated = KINDS.get(native.kind) ?? 'other';
  const name = native.name ?? ((stated === 'other' && native.title) || native.kind || 'tool');
  if (stated === 'mcp' || MCP_NAME.test(name)) return { callId, name, kind: 'mcp', input: given };
  // Some agents class a shell command by what they think it does.
  const kind = stated !== 'edit' && commandText(given) !== undefined ? 'execute' : stated;
  if (kind === 'execute') return { callId, name, kind, input: await commandInput(given, host) };
  if (kind !== 'read' && kind !== 'edit') return { callId, name, kind, input: given };
  return { callId, name, kind, input: await fileInput(given, native, host) };
}

/** Absent when there is no change, or one too large to compare. */
export async function diffOf(changes: Diff[], host: Locator): Promise<string | undefined> {
  let whole = '';
  for (const { path, oldText, newText } of changes) {
    const diff = fileDiff((await namesOf(path, host))[0], oldText ?? undefined, newText);
    if (diff === undefined) return undefined;
    whole += diff;
  }
  return whole || undefined;
}

function argumentsOf({ rawInput, title }: NativeCall): JsonObject {
  if (rawInput === undefined || rawInput === null) return title ? { title } : {};
  return isObject(rawInput) ? rawInput : { arguments: rawInput };
}

async function commandInput(given: JsonObject, host: Locator): Promise<JsonObject> {
  const { command: stated, ...input } = given;
  const command = commandText(given);
  if (command !== undefined) input.command = command;
  else if (stated !== undefined) input.unreadableCommand = stated;
  const directory = given.cwd ?? given.workdir;
  if (directory !== undefined) {
    input.cwd = typeof directory === 'string' ? (await namesOf(directory, host))[0] : directory;
  }
  return input;
}

/** Never from the title, which an agent may cut or decorate. */
function commandText({ command, args }: JsonObject): string | undefined {
  const rest = quoted(args ?? []);
  const first = typeof command === 'string' ? command : quoted(command);
  if (!first || rest === undefined) return undefined;
  return rest ? `${first} ${rest}` : first;
}

function quoted(words: Json | undefined): string | undefined {
  if (!Array.isArray(words) || !words.every((word) => typeof word === 'string')) return undefined;
  return words.map(shellWord).join(' ');
}

export function shellWord(word: string): string {
  return /^[\w%+,./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

async function fileInput(given: JsonObject, native: NativeCall, host: Locator): Promise<JsonObject> {
  const { path, paths, ...input } = given;
  const changes = diffsOf(native);
  const shown = [...(native.locations ?? []), ...changes].map((item) => item.path);
  const touched = new Set<string>();
  for (const named of [path, paths, given.file_path, given.filePath, shown].flat()) {
    if (typeof named !== 'string') continue;
    for (const name of await namesOf(named, host)) touched.add(name);
  }
  const all = [...touched];
  if (all.length > 0) Object.assign(input, all.length === 1 ? { path: all[0] } : { paths: all });
  if (changes.length > 0) {
    const diff = await diffOf(changes, host);
    Object.assign(input, diff ? { diff } : { contents: changes.map(({ newText }) => newText) });
  }
  return input;
}
