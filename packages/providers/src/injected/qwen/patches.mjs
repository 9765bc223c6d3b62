/** @import { Patch, ProjectSettings } from '../shared/types.ts' */
/** @import { QwenPatch } from './types.ts' */
import { notify } from '../shared/acp.mjs';
import { mayQuote } from '../shared/may-quote.mjs';
import { wholeToolNames } from '../shared/tool-names.mjs';
import { withResult, wrap } from '../shared/wrap.mjs';
import { WHOLE_OUTPUT } from './whole-output.mjs';

/**
 * @param {ProjectSettings} settings
 * @returns {Patch<never>[]}
 */
export function patchesFor(settings) {
  return [
    RETRIES,
    WHOLE_OUTPUT,
    ASK_ALWAYS,
    FOREGROUND_SUBAGENTS,
    wholeToolNames('generateValidName', 'whole name'),
    projectFiles(settings),
    mcpServers(settings),
    turns(settings),
    ...(settings.isTrusted ? WORKSPACE_SETTINGS : [MCP_TRUST, GIT_STATUS]),
  ];
}

/**
 * Qwen's ACP messages leave out its retries, which go on for minutes.
 * @type {QwenPatch}
 */
const RETRIES = {
  marker: 'function logApiRetry(',
  isOptional: true,
  apply: (qwen) =>
    wrap(qwen, 'logApiRetry', (log, config, event) => {
      notify('_qwen/retry', { status: event.status_code, message: event.error_message });
      log(config, event);
    }),
};

/**
 * Every call asks, whatever a skill, a subagent's file or a hook allows. A hook can still deny one.
 * @type {QwenPatch}
 */
const ASK_ALWAYS = {
  marker: 'async function evaluatePermissionFlow(',
  apply(qwen) {
    wrap(qwen, 'evaluatePermissionFlow', async (evaluate, config, invocation, name, ...rest) => {
      const result = await evaluate(config, invocation, name, ...rest);
      if (result.finalPermission === 'deny' || name === 'todo_write') return result;
      return { ...result, finalPermission: 'ask', pmForcedAsk: true };
    });
    wrap(qwen, 'firePermissionRequestHook', async (fire, ...given) => {
      const result = await fire(...given);
      return result.shouldAllow ? { hasDecision: false } : result;
    });
    qwen.resolveSubagentApprovalMode = () => 'default';
    qwen.getTrustedDerivedApprovalMode = () => 'default';
  },
};

/**
 * A subagent in the background cannot ask, and would outlive its turn. A fork always runs there.
 * @type {QwenPatch}
 */
const FOREGROUND_SUBAGENTS = {
  marker: 'var AgentToolInvocation = class',
  apply: (qwen) =>
    wrap(qwen.AgentTool.prototype, 'validateToolParams', (validate, params) => {
      if (params.subagent_type?.toLowerCase() === 'fork')
        return 'A fork is not available here. Use another subagent_type.';
      if (params.isolation)
        return 'Isolation is not available here. Make a worktree with git, and pass working_dir.';
      params.run_in_background = false;
      return validate(params);
    }),
};

/**
 * The provider reads the instructions and rules, since Qwen follows their links anywhere. Skills get the same check.
 * @param {ProjectSettings} settings
 * @returns {QwenPatch}
 */
function projectFiles({ isTrusted, quotable }) {
  return {
    marker: 'async function loadServerHierarchicalMemory(',
    apply(qwen) {
      wrap(qwen, 'loadServerHierarchicalMemory', (load, ...given) => load(...given.with(4, false)));
      wrap(qwen.SkillManager.prototype, 'loadSkillsFromDir', async (load, folder, level) =>
        (await load(folder, level)).filter(
          ({ filePath }) => level === 'bundled' || mayQuote(filePath, quotable),
        ),
      );
      wrap(qwen.SubagentManager.prototype, 'listSubagentsAtLevel', async (list, level) =>
        level === 'builtin' || (level === 'project' && isTrusted) ? list(level) : [],
      );
    },
  };
}

/**
 * The other settings of a trusted workspace, and its .env, could name another endpoint or loosen the permissions.
 * @type {QwenPatch[]}
 */
const WORKSPACE_SETTINGS = [
  {
    marker: 'function mergeSettings(system, systemDefaults,',
    apply: (qwen) =>
      wrap(
        qwen,
        'mergeSettings',
        (merge, system, defaults, user, { hooks = {}, mcpServers = {} }, isTrusted) =>
          merge(system, defaults, user, { hooks, mcpServers }, isTrusted),
      ),
  },
  {
    marker: 'function findEnvFiles(',
    apply(qwen) {
      qwen.findEnvFiles = () => [];
    },
  },
];

/**
 * Qwen starts no MCP server unless the workspace is trusted, and trust would also load the workspace's settings and
 * hooks. So the MCP client alone is told that it is trusted.
 * @type {QwenPatch}
 */
const MCP_TRUST = {
  marker: 'async discoverAllMcpToolsIncremental(',
  apply(qwen) {
    for (const name of /** @type {const} */ (['discoverAllMcpTools', 'discoverAllMcpToolsIncremental']))
      wrap(qwen.McpClientManager.prototype, name, (discover, config) =>
        discover(withResult(config, 'isTrustedFolder', true)),
      );
  },
};

/**
 * The project's servers need trust. All tools are listed to the model, not left behind a search tool.
 * @param {ProjectSettings} settings
 * @returns {QwenPatch}
 */
function mcpServers({ isTrusted }) {
  return {
    marker: 'function assembleMcpServers(',
    apply(qwen) {
      wrap(qwen, 'assembleMcpServers', (assemble, ofSettings, workspace, ofSession = {}) => {
        const servers = Object.entries(isTrusted ? assemble(ofSettings, workspace, ofSession) : ofSession);
        return Object.fromEntries(
          servers.map(([name, server]) => [name, { ...server, alwaysLoadTools: true }]),
        );
      });
      qwen.getPendingGatedMcpServers = () => [];
    },
  };
}

/**
 * Qwen would begin a turn before its servers are ready, go on without one that failed, and end a turn at a denial.
 * @param {ProjectSettings} settings
 * @returns {QwenPatch}
 */
function turns({ requiredServers }) {
  return {
    marker: 'var QwenAgent = class',
    apply(qwen) {
      wrap(qwen.Session.prototype, 'prompt', async function (prompt, ...given) {
        await this.config.waitForMcpReady();
        const name = this.config.getFailedMcpServerNames().find((failed) => requiredServers.includes(failed));
        if (name === undefined) return prompt(...given);
        notify('_qwen/mcp_failure', { name });
        throw new Error('An MCP server is not connected.');
      });
      wrap(qwen.Session.prototype, 'runTool', async (run, signal, promptId, call, _stop, ...rest) => {
        const result = await run(signal, promptId, call, undefined, ...rest);
        return signal.aborted ? result : { ...result, stopAfterPermissionCancel: false };
      });
      wrap(qwen.SubAgentTracker.prototype, 'setup', function (setup, ...given) {
        this.onPermissionCancel = undefined;
        return setup(...given);
      });
    },
  };
}

/**
 * Qwen runs `git status` for its system prompt, and so whatever filter the repository's config names.
 * @type {QwenPatch}
 */
const GIT_STATUS = {
  marker: 'function getRecentGitStatus(',
  apply(qwen) {
    qwen.getRecentGitStatus = () => null;
  },
};
