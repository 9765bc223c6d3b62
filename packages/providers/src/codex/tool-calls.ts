import { isDeepStrictEqual } from 'node:util';
import type { SessionHost } from '@harness-runtime/core';
import type { JsonObject, ToolCall } from '@harness-runtime/protocol';
import { fileDiff } from '../shared/file-diff.ts';
import { type McpServers, withoutSecrets } from '../shared/mcp-secrets.ts';
import { type Locator, namesOf } from '../shared/path-names.ts';
import type { FileChange, Item, McpApproval } from './messages.ts';
import { unwrapCommand } from './shell-command.ts';

const MAX_REPLACED_BYTES = 1024 * 1024;

type McpItem = Extract<Item, { type: 'mcpToolCall' }>;

export async function commandCall(
  callId: string,
  { command, cwd }: { command: string; cwd: string },
  host: Locator,
): Promise<ToolCall> {
  const input = { command: unwrapCommand(command), cwd: await host.locate(cwd) };
  return { callId, name: 'exec_command', kind: 'execute', input };
}

export function mcpCall({ id, server, tool, arguments: input }: McpItem): ToolCall {
  return { callId: id, name: `mcp__${server}__${tool}`, kind: 'mcp', input: input ?? {} };
}

/** The request has no id of an item, and names the tool only in a sentence. */
export function isAbout({ serverName, message, _meta }: McpApproval, { name, input }: ToolCall): boolean {
  const tool = /run tool "(.*)"\?$/s.exec(message)?.[1];
  return name === `mcp__${serverName}__${tool}` && isDeepStrictEqual(_meta.tool_params ?? {}, input);
}

export function mcpOutput({ result, error }: McpItem, servers: McpServers): string {
  if (error) return withoutSecrets(error.message, servers);
  return result?.content.map(({ type, text }) => text ?? `[${type}]`).join('\n') ?? '';
}

export async function patchCall(
  callId: string,
  changes: FileChange[],
  host: Locator & Pick<SessionHost, 'readFile'>,
): Promise<{ call: ToolCall; diff: string }> {
  const touched = new Set<string>();
  let diff = '';
  for (const change of changes) {
    const from = await namesOf(change.path, host);
    const to = change.kind.move_path ? await namesOf(change.kind.move_path, host) : from;
    for (const name of [...from, ...to]) touched.add(name);
    // Codex calls it an addition even when it replaces a file.
    const old = change.kind.type === 'add' ? await host.readFile(change.path, MAX_REPLACED_BYTES) : undefined;
    diff += old ? replacement(from[0], old, change.diff) : unifiedDiff(change, from[0], to[0]);
  }
  const paths = [...touched];
  const input: JsonObject = paths.length === 1 ? { path: paths.join(), diff } : { paths, diff };
  return { call: { callId, name: 'apply_patch', kind: 'edit', input }, diff };
}

function replacement(path: string, old: { text: string; size: number }, text: string): string {
  const diff = old.size <= MAX_REPLACED_BYTES && fileDiff(path, old.text, text);
  return diff || `Files ${label('a', path)} and ${label('b', path)} differ: all of it is replaced\n`;
}

/** Codex gives bare hunks for an update, and the file's whole text for an addition or a deletion. */
function unifiedDiff({ kind, diff }: FileChange, from: string, to: string): string {
  const before = kind.type === 'add' ? '/dev/null' : label('a', from);
  const after = kind.type === 'delete' ? '/dev/null' : label('b', to);
  const header = `--- ${before}\n+++ ${after}\n`;
  if (kind.type !== 'update') return header + wholeFileHunk(diff, kind.type === 'add' ? '+' : '-');
  const moveNote = `\n\nMoved to: ${kind.move_path}`;
  return header + (kind.move_path && diff.endsWith(moveNote) ? diff.slice(0, -moveNote.length) : diff);
}

function wholeFileHunk(text: string, sign: '+' | '-'): string {
  if (text === '') return '';
  const lines = text.replace(/\n$/, '').split('\n');
  const ranges = sign === '+' ? `-0,0 +1,${lines.length}` : `-1,${lines.length} +0,0`;
  const ending = text.endsWith('\n') ? '' : '\\ No newline at end of file\n';
  return `@@ ${ranges} @@\n${lines.map((line) => `${sign}${line}\n`).join('')}${ending}`;
}

function label(side: string, path: string): string {
  const name = path.startsWith('/') ? path : `${side}/${path}`;
  const quoted = JSON.stringify(name);
  return quoted === `"${name}"` ? name : quoted;
}
