/**
 * Runs inside OpenClaw's daemon, and speaks through the launcher. OpenClaw itself asks only about some commands,
 * and its bridge ends a turn whose model call failed as if it had succeeded.
 */
export const PLUGIN_SOURCE = String.raw`
import { randomUUID } from 'node:crypto';
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';

const MAX_DIFF_BYTES = 1024 * 1024;
const LONGEST_WAIT_MS = 2 ** 31 - 1;
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
const send = (message) => process.send({ jsonrpc: '2.0', ...message });
const block = (blockReason) => ({ block: true, blockReason });

// OpenClaw may load this file several times.
const waiting = (process[Symbol.for('harness-runtime')] ??= listen());

function listen() {
  const waiting = new Map();
  const report = ({ path }, params) => path.endsWith('/chat/completions') && send({ method: '_openclaw/model', params });
  process.on('message', ({ id, result }) => waiting.get(id)?.(result));
  process.on('disconnect', () => process.exit(1));
  subscribe('undici:request:headers', ({ request, response }) => report(request, { status: response.statusCode }));
  subscribe('undici:request:error', ({ request, error }) => error.name !== 'AbortError' && report(request, {}));
  return waiting;
}

function changesOf(name, { path, content, edits }) {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    if (info && (!info.isFile() || info.size > MAX_DIFF_BYTES)) return [];
    const oldText = info && readFileSync(path, 'utf8');
    if (name === 'write') return [{ type: 'diff', path, oldText, newText: content }];
    if (!edits.every((edit) => oldText.includes(edit.oldText))) return [];
    const newText = edits.reduce((text, edit) => text.replace(edit.oldText, () => edit.newText), oldText);
    return [{ type: 'diff', path, oldText, newText }];
  } catch {
    return [];
  }
}

async function gate({ toolName: name, toolCallId, params: given }, workspace) {
  if (Object.keys(given.env ?? {}).length > 0) return block('Set variables in the command itself, not in env.');
  // OpenClaw gives ~, @ and file: a meaning in a path, so it gets the absolute path that was judged.
  const key = name === 'exec' ? 'workdir' : 'path';
  const hasPath = name !== 'process' && name !== 'web_fetch';
  const params = hasPath ? { ...given, [key]: resolve(workspace, given[key] ?? '.') } : given;
  if (hasPath && /[^\S ]/.test(params[key])) return block('A path may hold no white space but the plain space.');
  const content = name === 'write' || name === 'edit' ? changesOf(name, params) : [];
  const id = 'gate-' + randomUUID();
  const answered = new Promise((resolve) => waiting.set(id, resolve));
  const toolCall = { toolCallId, name, rawInput: params, content };
  send({ id, method: 'session/request_permission', params: { toolCall, options } });
  const answer = await answered;
  waiting.delete(id);
  return answer?.outcome?.optionId === 'allow_once' ? { params } : block(answer?._meta?.reason ?? 'The call was not approved.');
}

export default {
  id: 'harness-runtime',
  register(api) {
    const { workspace, instructions } = JSON.parse(readFileSync(api.pluginConfig.settings, 'utf8'));
    api.on('before_tool_call', (event) => gate(event, workspace), { timeoutMs: LONGEST_WAIT_MS });
    if (instructions) api.on('before_prompt_build', () => ({ appendSystemContext: instructions }));
    process.send('loaded');
  },
};
`;
