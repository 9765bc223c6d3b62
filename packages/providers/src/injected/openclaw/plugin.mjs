// Runs inside OpenClaw's daemon, and speaks through the launcher. OpenClaw itself asks only about some commands, and its
// bridge ends a turn whose model call failed as if it had succeeded.
/** @import { Reply } from '../shared/types.ts' */
/** @import { Arguments, Call, HttpEvent, PluginApi, Settings } from './types.ts' */
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { denialOf, PERMISSION_OPTIONS, Requests } from '../shared/acp.mjs';
import { diffContent } from '../shared/diff.mjs';

const LONGEST_WAIT_MS = 2 ** 31 - 1;
const REQUESTS = Symbol.for('harness-runtime');

// OpenClaw may load this file several times.
if (!(REQUESTS in process)) Reflect.set(process, REQUESTS, listen());
/** @type {Requests} */
const requests = Reflect.get(process, REQUESTS);

export default {
  id: 'harness-runtime',
  /** @param {PluginApi} api */
  register(api) {
    /** @type {Settings} */
    const { workspace, instructions } = JSON.parse(readFileSync(api.pluginConfig.settings, 'utf8'));
    api.on('before_tool_call', (call) => gate(call, workspace), { timeoutMs: LONGEST_WAIT_MS });
    if (instructions) api.on('before_prompt_build', () => ({ appendSystemContext: instructions }));
    process.send?.({ pluginLoaded: true });
  },
};

/** @param {object} message */
function send(message) {
  process.send?.({ jsonrpc: '2.0', ...message });
}

function listen() {
  const waiting = new Requests(send);
  process.on('message', (reply) => waiting.settle(/** @type {Reply} */ (reply)));
  process.on('disconnect', () => process.exit(1));
  subscribe('undici:request:headers', reportModelCall);
  subscribe('undici:request:error', reportModelCall);
  return waiting;
}

/** @param {unknown} event */
function reportModelCall(event) {
  const { request, response, error } = /** @type {HttpEvent} */ (event);
  if (request.path.endsWith('/chat/completions') && error?.name !== 'AbortError')
    send({ method: '_openclaw/model', params: { status: response?.statusCode } });
}

/**
 * @param {Call} call
 * @param {string} workspace
 */
async function gate({ toolName: name, toolCallId, params: given }, workspace) {
  if (Object.keys(given.env ?? {}).length > 0)
    return block('Set variables in the command itself, not in env.');
  // OpenClaw gives ~, @ and file: a meaning in a path, so it gets the absolute path that was judged.
  const key = name === 'exec' ? 'workdir' : 'path';
  const path = name === 'process' || name === 'web_fetch' ? undefined : resolve(workspace, given[key] ?? '.');
  if (path && /[^\S ]/.test(path)) return block('A path may hold no white space but the plain space.');
  const params = path ? { ...given, [key]: path } : given;
  const content = path ? changesOf(name, path, given) : [];
  const toolCall = { toolCallId, name, rawInput: params, content };
  const answer = await requests.ask('session/request_permission', { toolCall, options: PERMISSION_OPTIONS });
  const denial = denialOf(answer);
  return denial ? block(denial) : { params };
}

/** @param {string} blockReason */
function block(blockReason) {
  return { block: true, blockReason };
}

/**
 * @param {string} name
 * @param {string} path
 * @param {Arguments} args
 */
function changesOf(name, path, { content, edits }) {
  if (name !== 'write' && name !== 'edit') return [];
  try {
    return diffContent(path, (oldText) => {
      if (name === 'write') return content;
      if (oldText === null || !edits?.every((edit) => oldText.includes(edit.oldText))) return undefined;
      return edits.reduce((text, edit) => text.replace(edit.oldText, () => edit.newText), oldText);
    });
  } catch {
    return [];
  }
}
