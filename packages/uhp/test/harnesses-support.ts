import { ProtocolError } from '@harness-runtime/protocol';
import { mock } from '@harness-runtime/provider-mock';
import { serve } from './support.ts';

export const PLUGIN_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json';
export const MCP_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json';

const unreachable = (mcpServer, message) =>
  new ProtocolError('PROVIDER_ERROR', message, { details: { mcpServer } });

export const skillText = (name) =>
  `---\nname: ${name}\ndescription: Helps with fruit.\n---\nMention kumquats.\n`;
export const json = (path, value) => ({ path, content: JSON.stringify(value) });

export function plugin(name, { manifest = {}, servers = undefined, skills = [], files = [] } = {}) {
  return {
    files: [
      json('plugin.json', { $schema: PLUGIN_SCHEMA, name, ...manifest }),
      ...(servers ? [json('mcp.json', { $schema: MCP_SCHEMA, mcpServers: servers })] : []),
      ...skills.map((skill) => ({ path: `skills/${skill}/SKILL.md`, content: skillText(skill) })),
      ...files,
    ],
  };
}

/**
 * Serves the mock and `able`, which takes skills and MCP servers, cannot reach `down` or `late`, and calls the tool
 * that each word of its input names. It is remote, so that a tenant may run it with no sandbox. `opened` has the
 * config of each session.
 */
export async function serveAble(options = {}) {
  const opened = [];
  const { manifest } = mock();
  const capabilities = { ...manifest.capabilities, 'extension.skills': 'native', 'extension.mcp': 'native' };
  const able = {
    manifest: { ...manifest, id: 'able', name: 'Able', topologies: ['remote'], capabilities },
    settings: {
      model: { default: 'small' },
      instructions: true,
      modelApis: [],
      mcpTransports: ['http', 'stdio'],
    },
    probe: async () => ({
      readiness: { installed: true, authenticated: true },
      models: [{ id: 'small' }, { id: 'large' }],
    }),
    open({ config }) {
      if (config.mcpServers?.down)
        throw unreachable('down', 'Able could not connect to the MCP server "down".');
      opened.push(config);
      return {
        async run(turn) {
          if (config.mcpServers?.late) throw unreachable('late', 'Able could not reach the MCP server late.');
          for (const name of turn.input.split(' ')) {
            const kind = name.startsWith('mcp__') ? 'mcp' : 'other';
            const { approved } = await turn.requestApproval({ callId: name, name, kind, input: {} });
            await turn.emit({
              type: 'output.text.delta',
              data: { messageId: 'one', text: approved ? 'y' : 'n' },
            });
          }
        },
      };
    },
  };
  const absent = {
    ...mock({ id: 'absent' }),
    probe: async () => ({ readiness: { installed: false, authenticated: false } }),
  };
  const server = await serve({ providers: [mock(), absent, able], ...options });
  const tenant = await server.asTenant('acme');
  const create = (body) => tenant.ok('POST', '/v1/harnesses', { base: 'able', ...body });
  async function refusal(body, method = 'POST', path = '/v1/harnesses') {
    const reply = await tenant.json(method, path, { base: 'able', ...body });
    return { status: reply.status, ...reply.body.error };
  }
  return { ...tenant, server, opened, create, refusal };
}

export const profileIdOf = ({ id }) => id.slice('chrn_'.length);

/** A task on the harness's profile, through the native API. */
export async function runNatively(native, harness, input, config?) {
  const { id: conversationId } = await native.createConversation();
  const { id } = await native.startExecution({
    conversationId,
    profileId: profileIdOf(harness),
    input,
    config,
  });
  const events = await Array.fromAsync(native.streamEvents(id));
  const all = (type) => events.filter((event) => event.type === type).map(({ data }) => data);
  return { ...(await native.getExecution(id)), all };
}
