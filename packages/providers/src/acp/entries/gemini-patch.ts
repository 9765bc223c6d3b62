import type { Patch } from './preload.ts';

/** How the errors of the patch below read, with the server and perhaps a variable. */
export const SERVER_FAILURE = /Unusable MCP server <([\w-]+)>(?: variable <(\w+)>)?/;

/**
 * Joins the module that holds Gemini's MCP client. Gemini starts no server unless the workspace is trusted, and
 * trust would also load the workspace's settings and policies. So the MCP client alone is told that it is trusted.
 * Gemini would also expand variables in secrets, and go on in silence without a server or one of its variables.
 * The same module signs in, and for a sign-in that has lapsed would wait for a code on the protocol's own input.
 */
export const GEMINI_PATCH: Patch = {
  marker: 'var McpClientManager = class',
  ifMissing: 'MCP servers and sign-ins need the tested version of Gemini CLI. Run: harness install gemini',
  source: `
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
`,
};
