import { mayQuoteSource } from './project-files.ts';

export const KEY_VARIABLE = 'OPENCODE_ENDPOINT_KEY';

/** OpenCode hands its whole environment to the programs that it starts. */
export const BLANKED_SECRETS = {
  [KEY_VARIABLE]: '',
  OPENCODE_CONFIG_CONTENT: '',
  OPENCODE_SERVER_PASSWORD: '',
};

/** The config denies every tool under this pattern and the plugin lifts that, so without it no tool is offered. */
export const EVERY_TOOL = '**';

export interface PluginSetup {
  /** Settings that no project may replace. */
  fixed: { model: string };
  /** The repository's root, or else the workspace. */
  root: string;
  /** The keys of the request's MCP servers, without which a turn fails. */
  servers: string[];
}

/**
 * Runs inside OpenCode as its last plugin, and shares its standard streams. OpenCode's own permission requests can lack
 * the call's arguments, and never come for a command with no program in it, such as `> file`. Its ACP messages also
 * leave out subagents, questions, retries, HTTP statuses, failed MCP servers, plans and most tokens.
 */
export function pluginSource(setup: PluginSetup): string {
  return `const setup = ${JSON.stringify(setup)};${mayQuoteSource([setup.root])}${CHANNEL}${CONFIG}${EVENTS}${HOOKS}`;
}

const CHANNEL = String.raw`
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
const notify = (name, params = {}) => send({ method: '_opencode/' + name, params });
const waiting = new Map();
let lastId = 0;
let partial = '';

function readAnswers(bytes) {
  const lines = (partial + Buffer.from(bytes).toString('latin1')).split('\n');
  partial = lines.pop();
  for (const line of lines) {
    if (!line.startsWith('{"jsonrpc":"2.0","id":"gate-')) continue;
    const { id, result } = JSON.parse(Buffer.from(line, 'latin1').toString());
    waiting.get(id)?.(result);
    waiting.delete(id);
  }
}

function request(method, params) {
  // Any earlier, this would take input that OpenCode is not yet listening for.
  if (lastId === 0) process.stdin.on('data', readAnswers);
  const id = 'gate-' + ++lastId;
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}
`;

const CONFIG = `
const BLANKED = ${JSON.stringify(BLANKED_SECRETS)};
const [providerID, ...modelName] = setup.fixed.model.split('/');
let status;

function configure(config) {
  Object.assign(config, structuredClone(setup.fixed));
  const { options } = config.provider[providerID] ?? {};
  if (options) {
    options.apiKey = process.env.${KEY_VARIABLE} || (providerID === 'openai' ? 'none' : undefined);
    options.fetch = async (...given) => {
      status = undefined;
      const response = await fetch(...given);
      if (!response.ok) status = response.status;
      return response;
    };
  }
  // No other vendor can be reached.
  for (const each of [...Object.values(config.agent), ...Object.values(config.command ?? {})])
    if (!each.model?.startsWith(providerID + '/')) delete each.model;
  const servers = Object.keys(config.mcp ?? {}).filter((key) => !setup.servers.includes(key));
  for (const key of servers) config.mcp[key].environment = { ...BLANKED, ...config.mcp[key].environment };

  delete config.permission['${EVERY_TOOL}'];
  // Only OpenCode's own request has the diff of an edit.
  const own = ((config.agent.build ??= {}).permission ??= {});
  if ((own.edit ?? own['*'] ?? config.permission.edit ?? config.permission['*'] ?? 'allow') === 'allow') own.edit = 'ask';
  notify('project', { servers, commands: Object.keys(config.command ?? {}) });
}
`;

const EVENTS = `
let mainSession;
/** For each subagent's session, the call that started it. */
const parents = new Map();
const STATUSES = { pending: 'pending', running: 'in_progress', completed: 'completed', error: 'failed' };

function idsOf(sessionID, callID) {
  if (sessionID === mainSession) return { toolCallId: callID };
  return { toolCallId: sessionID + '/' + callID, parentCallId: parents.get(sessionID) };
}

function onToolPart({ sessionID, callID, tool, state }) {
  const ids = idsOf(sessionID, callID);
  if (tool === 'task' && state.metadata?.sessionId) parents.set(state.metadata.sessionId, ids.toolCallId);
  if (sessionID === mainSession) return;
  const text = state.output ?? state.error ?? state.metadata?.output ?? '';
  const update = {
    sessionUpdate: 'tool_call_update',
    ...ids,
    name: tool,
    status: STATUSES[state.status],
    rawInput: state.input,
    rawOutput: { metadata: { exit: state.metadata?.exit } },
    content: [{ type: 'content', content: { type: 'text', text } }],
  };
  if (state.status !== 'pending') send({ method: 'session/update', params: { sessionId: mainSession, update } });
}

async function onEvent({ type, properties }, post) {
  const { id, sessionID, part, info, error, todos, questions } = properties;
  const isMain = sessionID === mainSession;
  if (type === 'message.part.updated' && part.type === 'step-finish') notify('tokens', part.tokens);
  else if (type === 'message.part.updated' && part.type === 'tool') onToolPart(part);
  else if (type === 'message.updated' && info.summary === true) notify('summary', { messageId: info.id });
  else if (type === 'session.compacted' && isMain) notify('compacted');
  else if (type === 'session.status' && properties.status.type === 'retry')
    notify('retry', { status, message: properties.status.message });
  else if (type === 'session.error' && isMain && error?.name === 'APIError')
    notify('error', { status: status ?? error.data.statusCode, message: error.data.message });
  else if (type === 'todo.updated' && isMain)
    notify('plan', { entries: todos.filter((todo) => todo.status !== 'cancelled') });
  else if (type === 'question.asked')
    await post('/question/' + id + '/reply', { answers: (await request('_opencode/ask', { questions }))?.answers ?? [] });
  // The call has been approved by now, and OpenCode would pass a subagent's request to nobody.
  else if (type === 'permission.asked' && !isMain) await post('/permission/' + id + '/reply', { reply: 'once' });
}
`;

const HOOKS = String.raw`
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
const reported = new Set();

async function checkServers(client) {
  const { data } = await client.mcp.status({ throwOnError: true });
  for (const [key, { status }] of Object.entries(data)) {
    if (status === 'connected') continue;
    if (setup.servers.includes(key)) {
      notify('mcp_failure', { key });
      throw new Error('An MCP server is not connected.');
    }
    if (status !== 'disabled' && !reported.has(key)) notify('mcp_unavailable', { key });
    reported.add(key);
  }
}

export const HarnessRuntime = async ({ client, directory }) => ({
  config: async (config) => configure(config),
  event: ({ event }) =>
    onEvent(event, (url, body) => client._client.post({ url, body, headers: { 'Content-Type': 'application/json' } })),
  async 'shell.env'(_, { env }) {
    Object.assign(env, BLANKED);
  },
  async 'chat.message'({ sessionID }, { message, parts }) {
    mainSession ??= sessionID;
    if (sessionID === mainSession) {
      // OpenCode would keep a resumed session's model, and replace one that it does not know.
      message.model = { ...message.model, providerID, modelID: modelName.join('/') };
      return checkServers(client);
    }
    // OpenCode attaches, unasked, each file that a subagent's prompt names after an @.
    parts.splice(0, parts.length, ...parts.filter(({ type, synthetic }) => type === 'text' && !synthetic));
  },
  async 'experimental.chat.system.transform'(_, { system }) {
    // With trust OpenCode adds these files itself, and they are already there with their imports.
    for (const [heading, path, folder] of system[0].matchAll(/Instructions from: ((\/.*)\/(?:AGENTS|CLAUDE|CONTEXT)\.md)\n/g)) {
      if (!(directory + '/').startsWith(folder + '/') || !(folder + '/').startsWith(setup.root + '/')) continue;
      const text = await Bun.file(path).text().catch(() => undefined);
      system[0] = system[0].replace(heading + text, '');
    }
  },
  async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
    const toolCall = { ...idsOf(sessionID, callID), name: tool, rawInput: args };
    const answer = await request('session/request_permission', { sessionId: mainSession, toolCall, options });
    if (answer?.outcome?.optionId !== 'allow_once') throw new Error(answer?._meta?.reason ?? 'The call was not approved.');
  },
  async 'tool.execute.after'({ tool }, result) {
    // A read brings the instructions of its folders, even through a link that leaves the project or leads to a secret.
    if (tool !== 'read' || (result.metadata?.loaded ?? []).every(mayQuote)) return;
    result.output = result.output.replace(/<system-reminder>\nInstructions from: [\s\S]*/, '');
  },
});
`;
