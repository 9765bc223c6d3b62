export const KEY_VARIABLE = 'OPENCODE_ENDPOINT_KEY';

/** OpenCode hands its whole environment to the programs that it starts. */
export const BLANKED_SECRETS = { [KEY_VARIABLE]: '', OPENCODE_SERVER_PASSWORD: '' };

/**
 * Runs inside OpenCode, and shares its standard streams. OpenCode's own permission requests can lack the call's
 * arguments, and never come for a command with no program in it, such as `> file`. Its ACP messages also leave
 * out retries, HTTP statuses, failed MCP servers, plans and the tokens of all but the last model call.
 */
export const PLUGIN_SOURCE = String.raw`
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\n');
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
const waiting = new Map();
let lastId = 0;
let partial = '';
let status;
let signedInModel;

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

export const HarnessRuntime = async ({ client }) => ({
  async config({ provider, model }) {
    if (!provider?.endpoint) {
      const [providerID, ...rest] = model.split('/');
      signedInModel = { providerID, modelID: rest.join('/') };
      return;
    }
    provider.endpoint.options.apiKey = process.env.${KEY_VARIABLE} || undefined;
    provider.endpoint.options.fetch = async (...request) => {
      status = undefined;
      const response = await fetch(...request);
      if (!response.ok) status = response.status;
      return response;
    };
  },
  async 'shell.env'(_, { env }) {
    Object.assign(env, ${JSON.stringify(BLANKED_SECRETS)});
  },
  async 'chat.message'(_, { message }) {
    // OpenCode would keep a resumed session's model, and replace one that it does not know.
    if (signedInModel) message.model = signedInModel;
    const { data } = await client.mcp.status({ throwOnError: true });
    const key = Object.keys(data).find((each) => data[each].status !== 'connected');
    if (key === undefined) return;
    send({ method: '_opencode/mcp_failure', params: { key } });
    throw new Error('An MCP server is not connected.');
  },
  async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
    // Any earlier, this would take input that OpenCode is not yet listening for.
    if (lastId === 0) process.stdin.on('data', readAnswers);
    const id = 'gate-' + ++lastId;
    const answered = new Promise((resolve) => waiting.set(id, resolve));
    const toolCall = { toolCallId: callID, name: tool, rawInput: args };
    send({ id, method: 'session/request_permission', params: { sessionId: sessionID, toolCall, options } });
    const answer = await answered;
    if (answer?.outcome?.optionId !== 'allow_once') throw new Error(answer?._meta?.reason ?? 'The call was not approved.');
  },
  async event({ event: { type, properties } }) {
    const { part, error, todos } = properties;
    if (type === 'message.part.updated' && part.type === 'step-finish') {
      send({ method: '_opencode/tokens', params: part.tokens });
    } else if (type === 'session.status' && properties.status.type === 'retry') {
      send({ method: '_opencode/retry', params: { status, message: properties.status.message } });
    } else if (type === 'session.error' && error?.name === 'APIError') {
      send({ method: '_opencode/error', params: { status: status ?? error.data.statusCode, message: error.data.message } });
    } else if (type === 'todo.updated') {
      send({ method: '_opencode/plan', params: { entries: todos.filter((todo) => todo.status !== 'cancelled') } });
    }
  },
});
`;
