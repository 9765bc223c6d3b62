import type { Patch } from './preload.ts';

/** Qwen's ACP messages leave out its retries, which go on for minutes. */
const RETRIES: Patch = {
  marker: 'function logApiRetry(',
  source: `
logApiRetry = wrap(logApiRetry, (log, config, event) => {
  notify('_qwen/retry', { status: event.status_code, message: event.error_message });
  log(config, event);
});
`,
};

/**
 * Qwen starts no MCP server unless the workspace is trusted, and trust would also load the workspace's settings and
 * hooks. So the MCP client alone is told that it is trusted.
 */
const MCP_TRUST: Patch = {
  marker: 'async discoverAllMcpToolsIncremental(',
  source: `
const trusting = (config) => new Proxy(config, {
  get(_, key) {
    if (key === 'isTrustedFolder') return () => true;
    return typeof config[key] === 'function' ? config[key].bind(config) : config[key];
  },
});
const { prototype: manager } = McpClientManager;
for (const name of ['discoverAllMcpTools', 'discoverAllMcpToolsIncremental']) {
  manager[name] = wrap(manager[name], (discover, config) => discover(trusting(config)));
}
`,
};

/** Only the session's servers count, and their tools are listed to the model, not left behind a search tool. */
const MCP_SERVERS: Patch = {
  marker: 'function assembleMcpServers(',
  source: `
assembleMcpServers = (_ofSettings, _workspace, ofSession = {}) =>
  Object.fromEntries(Object.entries(ofSession).map(([name, server]) => [name, { ...server, alwaysLoadTools: true }]));
`,
};

/** Qwen would begin a turn before its servers are ready, go on without one that failed, and end a turn at a denial. */
const TURNS: Patch = {
  marker: 'var QwenAgent = class',
  source: `
const { prototype: session } = Session;
session.prompt = wrap(session.prompt, async function (prompt, ...given) {
  await this.config.waitForMcpReady();
  const [name] = this.config.getFailedMcpServerNames();
  if (name === undefined) return prompt(...given);
  notify('_qwen/mcp_failure', { name });
  throw new Error('An MCP server is not connected.');
});
session.runTool = wrap(session.runTool, async (run, signal, promptId, call, _stop, ...rest) => {
  const result = await run(signal, promptId, call, undefined, ...rest);
  return signal.aborted ? result : { ...result, stopAfterPermissionCancel: false };
});
`,
};

/** Qwen runs `git status` for its system prompt, and so whatever filter the repository's config names. */
const GIT_STATUS: Patch = {
  marker: 'function getRecentGitStatus(',
  source: 'getRecentGitStatus = () => null;',
};

export const QWEN_PATCHES: readonly Patch[] = [RETRIES, MCP_TRUST, MCP_SERVERS, TURNS, GIT_STATUS];
