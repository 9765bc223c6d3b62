/** How the errors of the patch below read, with the server and perhaps a variable. */
export const SERVER_FAILURE = /Unusable MCP server <([\w-]+)>(?: variable <(\w+)>)?/;

/**
 * Joins the module that holds Gemini's MCP client. Gemini starts no server unless the workspace is trusted, and
 * trust would also load the workspace's settings and policies. So the MCP client alone is told that it is trusted.
 * Gemini would also expand variables in secrets, and go on in silence without a server or one of its variables.
 * The same module signs in, and for a sign-in that has lapsed would wait for a code on the protocol's own input.
 */
const PATCH = `
{
  const { startConfiguredMcpServers } = McpClientManager.prototype;
  const { discoverInto } = McpClient.prototype;
  const { waitForMcpInit } = Config.prototype;
  const listed = new WeakSet();
  const answering = (config, question, answer) =>
    new Proxy(config, {
      get(_, key) {
        if (key === question) return () => answer;
        return typeof config[key] === 'function' ? config[key].bind(config) : config[key];
      },
    });
  const signIn = initOauthClient;

  initOauthClient = (type, config) =>
    signIn(type, answering(config, 'isInteractive', false)).catch((error) => {
      error.message = 'Its sign-in has lapsed, or Google is out of reach. To renew it, run: harness login gemini';
      throw error;
    });
  expandEnvVars = (text) => text;
  McpClientManager.prototype.startConfiguredMcpServers = function () {
    this.cliConfig = answering(this.cliConfig, 'isTrustedFolder', true);
    return startConfiguredMcpServers.call(this);
  };
  McpClient.prototype.discoverInto = async function (...given) {
    await discoverInto.apply(this, given);
    listed.add(this);
  };
  Config.prototype.waitForMcpInit = async function () {
    await waitForMcpInit.call(this);
    const clients = [...this.mcpClientManager.clients.values()];
    for (const [name, { env = {} }] of Object.entries(this.getMcpServers())) {
      const failure = 'Unusable MCP server <' + name + '>';
      const dropped = Object.keys(env).find(isDangerousExecutionEnvironmentVariable);
      if (dropped) throw new Error(failure + ' variable <' + dropped + '>');
      const client = clients.find((each) => each.getServerName() === name);
      if (!listed.has(client) || client.getStatus() !== 'connected') throw new Error(failure);
    }
  };
}
`;

/** Node runs this ahead of Gemini, and only in a session that has MCP servers or a sign-in. Gemini's files are not changed. */
export const PRELOAD_SOURCE = `
import module from 'node:module';

process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(/ ?--import="[^"]*"$/, '');
let patched = false;
module.registerHooks?.({
  load(url, context, next) {
    const loaded = next(url, context);
    if (patched || loaded.format !== 'module' || !loaded.source.includes('var McpClientManager = class')) return loaded;
    patched = true;
    return { ...loaded, source: loaded.source + ${JSON.stringify(PATCH)} };
  },
});
const fail = process.stderr.write.bind(process.stderr);
process.stdin.once('resume', () => {
  if (!patched) fail('MCP servers and sign-ins need the tested version of Gemini CLI, on Node 22.15 or later.', () => process.exit(1));
});
`;
