import { REQUIRE_PATCHES } from './preload.ts';

/**
 * Runs inside DeepSeek Harness, and is its ACP server. The ACP plugin that can be installed with this version sends
 * whole messages only, reports no call, and asks only when a call wants to leave dsh's own sandbox.
 */
export const PLUGIN_SOURCE = String.raw`
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { launchEnvironmentOf } from '@deepseek-ai/dsh-launch-environment';
import { createUserMessage } from '@deepseek-ai/dsh-llm';
import settings from './settings.json' with { type: 'json' };

const CHUNKS = { 'text-delta': 'agent_message_chunk', 'reasoning-delta': 'agent_thought_chunk' };
const STOP_REASONS = { completed: 'end_turn', aborted: 'cancelled', 'max-tokens': 'max_tokens' };
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
const agentOptions = { provider: 'deepseek-official', model: settings.model };
const waiting = new Map();
const runningCall = new AsyncLocalStorage();
let agent;
let ending;

const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
const notify = (method, params) => send({ method, params });
const update = (sessionUpdate, fields) =>
  notify('session/update', { sessionId: agent.id, update: { sessionUpdate, ...fields } });
const isOfSubagent = (call) => call.agent !== undefined && call.agent.id !== agent.id;
// A model may number the calls of each agent from zero.
const idOf = (call) => (isOfSubagent(call) ? call.agent.id + ':' : '') + call.callId;
const describe = (call) => ({
  toolCallId: idOf(call),
  parentCallId: isOfSubagent(call) ? runningCall.getStore() : undefined,
  name: call.name,
  rawInput: call.arguments,
});

async function gate(call, next) {
  const id = randomUUID();
  const answered = new Promise((resolve) => waiting.set(id, resolve));
  update('tool_call', describe(call));
  send({ id, method: 'session/request_permission', params: { sessionId: agent.id, toolCall: describe(call), options } });
  const answer = await answered;
  waiting.delete(id);
  if (answer?.outcome?.optionId === 'allow_once') return next();
  return { kind: 'deny', reason: answer?._meta?.reason ?? 'The call was not approved.' };
}

function onResult(call, { isError, value, content }) {
  const text = content.flatMap((block) => block.text ?? []).join('\n');
  const items = [{ type: 'content', content: { type: 'text', text } }];
  if (typeof value?.after === 'string')
    items.push({ type: 'diff', path: value.path, oldText: value.before, newText: value.after });
  const failed = isError || (call.name === 'bash' && value.kind !== 'background' && value.exitCode !== 0);
  update('tool_call_update', { ...describe(call), status: failed ? 'failed' : 'completed', content: items });
}

function onEvent(session, { type, data }) {
  if (type === 'assistant/message' && data.usage) notify('_dsh/tokens', data.usage);
  if (session !== agent?.session) return;
  if (type === 'assistant/chunk' && CHUNKS[data.chunk.type])
    update(CHUNKS[data.chunk.type], { content: { type: 'text', text: data.chunk.text } });
  else if (type === 'llm/retry') notify('_dsh/retry', data.failure);
  else if (type === 'todo/write') update('plan', { entries: data.todos });
  else if (type === 'turn/end') ending = data.reason;
}

async function connect(ctx, { name, command, args, env, url, headers }) {
  const record = (pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const server = url
    ? { transport: 'streamable-http', url, headers: record(headers) }
    : { transport: 'stdio', command, args, env: record(env) };
  const client = await import('@deepseek-ai/dsh-mcp-client');
  try {
    await ctx.plugin(client, { ...server, serverName: name, failOnStartupError: true });
  } catch {
    return name;
  }
}

function methodsOf(ctx) {
  let unreachable;
  async function open({ mcpServers }, start) {
    await ctx.get('loader').await();
    unreachable = (await Promise.all(mcpServers.map((server) => connect(ctx, server)))).find(Boolean);
    ${REQUIRE_PATCHES}();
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
    'session/new': (params) => open(params, () => ctx.agents.create({ sessionId: randomUUID(), agentOptions })),
    'session/resume': (params) =>
      open(params, () => ctx.agents.resume({ resumeSessionId: params.sessionId, agentOptions })),
    'session/cancel'() {
      agent.cancel({ kind: 'user' });
      for (const resolve of waiting.values()) resolve();
    },
    async 'session/prompt'({ prompt }) {
      if (unreachable) throw Object.assign(new Error('An MCP server failed.'), { data: { server: unreachable } });
      ending = { kind: 'aborted' };
      agent.followup(createUserMessage({ content: prompt, source: { kind: 'user' } }));
      await agent.whenIdle();
      await ctx.sessions.flush(agent.session);
      if (ending.kind === 'error') throw Object.assign(new Error(ending.error.message), { data: ending.error });
      return { stopReason: STOP_REASONS[ending.kind] ?? ending.kind };
    },
  };
}

async function serve(methods) {
  let partial = '';
  for await (const text of process.stdin.setEncoding('utf8')) {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop();
    for (const { id, method, params, result } of lines.map((line) => JSON.parse(line))) {
      if (!method) waiting.get(id)?.(result);
      else if (id === undefined) methods[method](params);
      else
        new Promise((resolve) => resolve(methods[method](params))).then(
          (result) => send({ id, result }),
          ({ message, data }) => send({ id, error: { code: -32603, message, data } }),
        );
    }
  }
}

export const inject = ['agents', 'sessions', 'systemPrompt', 'tools'];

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
  ctx.on('tools/execute', (call, next) => runningCall.run(idOf(call), next));
  ctx.on('tools/result', onResult);
  ctx.on('session/event', onEvent);
  serve(methodsOf(ctx)).then(() => ctx.get('appExit')(0));
}
`;
