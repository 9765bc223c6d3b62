import { PROTOCOL_VERSION } from '@harness-runtime/protocol';

/** Runs the input of each turn as a shell script in the workspace. */
export const shell = {
  manifest: {
    id: 'shell',
    name: 'Shell',
    version: '1.0.0',
    protocolVersion: PROTOCOL_VERSION,
    topologies: ['subprocess'],
    capabilities: { 'policy.enforce': 'native', 'extension.skills': 'native' },
  },
  open: ({ host }) => ({
    async run(turn) {
      const call = { callId: 'call', name: 'sh', kind: 'execute', input: { env: turn.input } };
      await turn.emit({ type: 'tool.started', data: call });
      await turn.requestApproval(call);
      await (await host.spawn({ command: 'sh', args: ['-ec', turn.input] })).exited;
      await turn.emit({ type: 'tool.completed', data: { callId: 'call', status: 'succeeded', output: '' } });
    },
  }),
};

export const sessionPathOf = ({ conversationId }) =>
  `/v1/sessions/${conversationId.replace('conv_', 'hsess')}`;

/** Begins an execution on the native API, in a new conversation unless one is named. */
export async function begin({ native }, { conversationId, ...request } = {}) {
  conversationId ??= (await native.createConversation()).id;
  return native.startExecution({ conversationId, providerId: 'mock', input: 'Hello', ...request });
}

export async function until({ native }, { id }, type) {
  for await (const event of native.streamEvents(id)) if (event.type === type) return event;
  throw new Error(`${id} ended without ${type}.`);
}

export async function complete(server, request = {}) {
  const execution = await begin(server, request);
  await until(server, execution, 'run.completed');
  return execution;
}

export const runScript = (server, input, { conversationId } = {}) =>
  complete(server, { conversationId, providerId: 'shell', input, config: { policy: { default: 'allow' } } });

export const playing = (...script) => ({ config: { options: { script } } });

export function formOf(name, content) {
  const form = new FormData();
  form.append('purpose', 'user_data');
  form.append('file', new File([content], name));
  return form;
}

export const refusalOf = ({ status, body }) => [status, body.error?.code];
