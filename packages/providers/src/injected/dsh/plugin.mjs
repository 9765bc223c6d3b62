// The ACP server of DeepSeek Harness. The ACP plugin that can be installed with this version sends whole messages only,
// reports no call, and asks only when a call wants to leave dsh's own sandbox.
/** @import { Opaque } from '../shared/types.ts' */
/** @import * as Dsh from './types.ts' */
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { launchEnvironmentOf } from '@deepseek-ai/dsh-launch-environment';
import { createUserMessage } from '@deepseek-ai/dsh-llm';
import { denialOf, notify, PERMISSION_OPTIONS, Requests, send, textContent } from '../shared/acp.mjs';
import { readSettings } from '../shared/settings.mjs';
import { serve } from './serve.mjs';

/** @type {Record<string, string>} */
const CHUNKS = { 'text-delta': 'agent_message_chunk', 'reasoning-delta': 'agent_thought_chunk' };
/** @type {Record<string, string>} */
const STOP_REASONS = { completed: 'end_turn', aborted: 'cancelled', 'max-tokens': 'max_tokens' };

/** @type {Dsh.Settings} */
const settings = readSettings();
const agentOptions = { provider: 'deepseek-official', model: settings.model };
const requests = new Requests(send);
const runningCall = new AsyncLocalStorage();
/** @type {Dsh.Agent} */
let agent;
/** @type {Dsh.Ending} */
let ending;

export const inject = ['agents', 'sessions', 'systemPrompt', 'tools'];

/** @param {Dsh.Context} ctx */
export function apply(ctx) {
  // dsh has taken in the workspace's .env, whose variables would reach every command.
  const environment = launchEnvironmentOf(ctx);
  for (const name of Object.keys(process.env))
    if (environment.get(name)?.source === 'project-env') delete process.env[name];
  // With the real service, dsh would load any plugin that is written into its home while it runs.
  ctx.provide('hmr', { registerConfig: async () => async () => {} });
  // The value of a variable is not searched for further variables.
  ctx.systemPrompt.variable('instructions', () => settings.instructions);
  ctx.systemPrompt.variable('workspace', () => process.cwd());
  ctx.on('tools/pre-execute', gate);
  ctx.on('tools/execute', (call, next) => runningCall.run(describe(call).toolCallId, next));
  ctx.on('tools/result', onResult);
  ctx.on('session/event', onEvent);
  serve(methodsOf(ctx), requests).then(() => ctx.get('appExit')(0));
}

/**
 * @param {string} sessionUpdate
 * @param {object} fields
 */
function update(sessionUpdate, fields) {
  notify('session/update', { sessionId: agent.id, update: { sessionUpdate, ...fields } });
}

/** @param {Dsh.Call} call */
function describe(call) {
  const subagent = call.agent?.id === agent.id ? undefined : call.agent;
  return {
    // A model may number the calls of each agent from zero.
    toolCallId: subagent ? `${subagent.id}:${call.callId}` : call.callId,
    parentCallId: subagent && runningCall.getStore(),
    name: call.name,
    rawInput: call.arguments,
  };
}

/**
 * @param {Dsh.Call} call
 * @param {Opaque} next
 */
async function gate(call, next) {
  const toolCall = describe(call);
  update('tool_call', toolCall);
  const params = { sessionId: agent.id, toolCall, options: PERMISSION_OPTIONS };
  const reason = denialOf(await requests.ask('session/request_permission', params));
  return reason ? { kind: 'deny', reason } : next();
}

/**
 * @param {Dsh.Call} call
 * @param {Dsh.CallResult} result
 */
function onResult(call, { isError, value, content }) {
  /** @type {object[]} */
  const items = [textContent(content.flatMap((block) => block.text ?? []).join('\n'))];
  if (typeof value?.after === 'string')
    items.push({ type: 'diff', path: value.path, oldText: value.before, newText: value.after });
  const failed = isError || (call.name === 'bash' && value?.kind !== 'background' && value?.exitCode !== 0);
  update('tool_call_update', { ...describe(call), status: failed ? 'failed' : 'completed', content: items });
}

/**
 * @param {unknown} session
 * @param {Dsh.SessionEvent} event
 */
function onEvent(session, { type, data }) {
  if (type === 'assistant/message' && data.usage) notify('_dsh/tokens', data.usage);
  if (session !== agent?.session) return;
  if (type === 'assistant/chunk') {
    const kind = CHUNKS[data.chunk.type];
    if (kind) update(kind, { content: { type: 'text', text: data.chunk.text } });
  } else if (type === 'llm/retry') notify('_dsh/retry', data.failure);
  else if (type === 'todo/write') update('plan', { entries: data.todos });
  else if (type === 'turn/end') ending = data.reason;
}

/**
 * @param {Dsh.Context} ctx
 * @param {Dsh.McpServer} server
 * @returns {Promise<string | undefined>} The server's name, if it cannot be reached.
 */
async function connect(ctx, { name, command, args, env, url, headers }) {
  /** @param {Dsh.Pairs} pairs */
  const record = (pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const server = url
    ? { transport: 'streamable-http', url, headers: record(headers) }
    : { transport: 'stdio', command, args, env: record(env) };
  const client = await import('@deepseek-ai/dsh-mcp-client');
  try {
    await ctx.plugin(client, { ...server, serverName: name, failOnStartupError: true });
    return undefined;
  } catch {
    return name;
  }
}

/**
 * @param {Dsh.Context} ctx
 * @returns {Dsh.Methods}
 */
function methodsOf(ctx) {
  /** @type {string | undefined} */
  let unreachable;
  /**
   * @param {Dsh.Params} params
   * @param {() => Promise<{ agent: Dsh.Agent }>} start
   */
  async function open({ mcpServers }, start) {
    await ctx.get('loader').await();
    unreachable = (await Promise.all(mcpServers.map((server) => connect(ctx, server)))).find(Boolean);
    // The modules to patch have all loaded by now. Without the preload, this throws.
    Reflect.get(globalThis, 'harnessRuntime').requirePatches();
    ({ agent } = await start());
    await agent.whenIdle();
    return { sessionId: agent.id };
  }
  return {
    initialize: () => ({
      protocolVersion: 1,
      agentCapabilities: { mcpCapabilities: { http: true }, sessionCapabilities: { resume: {} } },
    }),
    // A session that names no directory works in that of the process, and so can move.
    'session/new': (params) =>
      open(params, () => ctx.agents.create({ sessionId: randomUUID(), agentOptions })),
    'session/resume': (params) =>
      open(params, () => ctx.agents.resume({ resumeSessionId: params.sessionId, agentOptions })),
    'session/cancel'() {
      agent.cancel({ kind: 'user' });
      requests.abandon();
    },
    async 'session/prompt'({ prompt }) {
      if (unreachable)
        throw Object.assign(new Error('An MCP server failed.'), { data: { server: unreachable } });
      ending = { kind: 'aborted' };
      agent.followup(createUserMessage({ content: prompt, source: { kind: 'user' } }));
      await agent.whenIdle();
      await ctx.sessions.flush(agent.session);
      if (ending.kind === 'error')
        throw Object.assign(new Error(ending.error?.message), { data: ending.error });
      return { stopReason: STOP_REASONS[ending.kind] ?? ending.kind };
    },
  };
}
