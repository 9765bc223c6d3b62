import type { SessionContext } from '@harness-runtime/core';
import { type Patch, wholeToolNames } from './preload.ts';
import { mayQuoteSource } from './project-files.ts';

/** Qwen's ACP messages leave out its retries, which go on for minutes. */
const RETRIES: Patch = {
  marker: 'function logApiRetry(',
  isOptional: true,
  source: `
logApiRetry = wrap(logApiRetry, (log, config, event) => {
  notify('_qwen/retry', { status: event.status_code, message: event.error_message });
  log(config, event);
});
`,
};

/** Qwen stops reading a command's output when it exits, which on a busy machine comes before the output does. */
const WHOLE_OUTPUT: Patch = {
  marker: 'static childProcessFallback(',
  isOptional: true,
  source: `
const spawns = process.getBuiltinModule('node:diagnostics_channel').channel('child_process');
function exitAfterOutput({ process: child }) {
  let release;
  child.emit = wrap(child.emit, (emit, name, ...given) => {
    if (name === 'close') release?.();
    if (name !== 'exit') return emit(name, ...given);
    release = () => {
      release = undefined;
      emit(name, ...given);
    };
    // A process in the background can keep the pipes open. They are read once more between a timer and an immediate.
    setTimeout(() => setImmediate(() => release?.()), 250);
    return true;
  });
}
ShellExecutionService.childProcessFallback = wrap(ShellExecutionService.childProcessFallback, (run, ...given) => {
  spawns.subscribe(exitAfterOutput);
  try {
    return run(...given);
  } finally {
    spawns.unsubscribe(exitAfterOutput);
  }
});
`,
};

/** Every call asks, whatever a skill, a subagent's file or a hook allows. A hook can still deny one. */
const ASK_ALWAYS: Patch = {
  marker: 'async function evaluatePermissionFlow(',
  source: `
evaluatePermissionFlow = wrap(evaluatePermissionFlow, async (evaluate, config, invocation, name, ...rest) => {
  const result = await evaluate(config, invocation, name, ...rest);
  if (result.finalPermission === 'deny' || name === 'todo_write') return result;
  return { ...result, finalPermission: 'ask', pmForcedAsk: true };
});
firePermissionRequestHook = wrap(firePermissionRequestHook, async (fire, ...given) => {
  const result = await fire(...given);
  return result.shouldAllow ? { hasDecision: false } : result;
});
resolveSubagentApprovalMode = getTrustedDerivedApprovalMode = () => 'default';
`,
};

/** A subagent in the background cannot ask, and would outlive its turn. A fork always runs there. */
const FOREGROUND_SUBAGENTS: Patch = {
  marker: 'var AgentToolInvocation = class',
  source: `
const { prototype: tool } = AgentTool;
tool.validateToolParams = wrap(tool.validateToolParams, (validate, params) => {
  if (params.subagent_type?.toLowerCase() === 'fork') return 'A fork is not available here. Use another subagent_type.';
  if (params.isolation) return 'Isolation is not available here. Make a worktree with git, and pass working_dir.';
  params.run_in_background = false;
  return validate(params);
});
`,
};

/** The provider reads the instructions and rules, since Qwen follows their links anywhere. Skills get the same check. */
function projectFiles({ host, config }: SessionContext): Patch {
  return {
    marker: 'async function loadServerHierarchicalMemory(',
    source: `
${mayQuoteSource([host.repositoryRoot ?? host.workspace, host.home])}
loadServerHierarchicalMemory = wrap(loadServerHierarchicalMemory, (load, ...given) => load(...given.with(4, false)));
const { prototype: skills } = SkillManager;
skills.loadSkillsFromDir = wrap(skills.loadSkillsFromDir, async (load, folder, level) =>
  (await load(folder, level)).filter(({ filePath }) => level === 'bundled' || mayQuote(filePath)),
);
const { prototype: subagents } = SubagentManager;
subagents.listSubagentsAtLevel = wrap(subagents.listSubagentsAtLevel, async (list, level) =>
  level === 'builtin' || (level === 'project' && ${config.trustWorkspace === true}) ? list(level) : [],
);
`,
  };
}

/** The other settings of a trusted workspace, and its .env, could name another endpoint or loosen the permissions. */
const WORKSPACE_SETTINGS: Patch[] = [
  {
    marker: 'function mergeSettings(system, systemDefaults,',
    source: `
mergeSettings = wrap(mergeSettings, (merge, system, defaults, user, { hooks = {}, mcpServers = {} }, isTrusted) =>
  merge(system, defaults, user, { hooks, mcpServers }, isTrusted),
);
`,
  },
  { marker: 'function findEnvFiles(', source: 'findEnvFiles = () => [];' },
];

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

/** The project's servers need trust. All tools are listed to the model, not left behind a search tool. */
function mcpServers({ config }: SessionContext): Patch {
  return {
    marker: 'function assembleMcpServers(',
    source: `
assembleMcpServers = wrap(assembleMcpServers, (assemble, ofSettings, workspace, ofSession = {}) => {
  const servers = ${config.trustWorkspace === true} ? assemble(ofSettings, workspace, ofSession) : ofSession;
  return Object.fromEntries(Object.entries(servers).map(([name, server]) => [name, { ...server, alwaysLoadTools: true }]));
});
getPendingGatedMcpServers = () => [];
`,
  };
}

/** Qwen would begin a turn before its servers are ready, go on without one that failed, and end a turn at a denial. */
function turns({ config }: SessionContext): Patch {
  return {
    marker: 'var QwenAgent = class',
    source: `
const required = ${JSON.stringify(Object.keys(config.mcpServers ?? {}))};
const { prototype: session } = Session;
session.prompt = wrap(session.prompt, async function (prompt, ...given) {
  await this.config.waitForMcpReady();
  const name = this.config.getFailedMcpServerNames().find((failed) => required.includes(failed));
  if (name === undefined) return prompt(...given);
  notify('_qwen/mcp_failure', { name });
  throw new Error('An MCP server is not connected.');
});
session.runTool = wrap(session.runTool, async (run, signal, promptId, call, _stop, ...rest) => {
  const result = await run(signal, promptId, call, undefined, ...rest);
  return signal.aborted ? result : { ...result, stopAfterPermissionCancel: false };
});
const { prototype: tracker } = SubAgentTracker;
tracker.setup = wrap(tracker.setup, function (setup, ...given) {
  this.onPermissionCancel = undefined;
  return setup(...given);
});
`,
  };
}

/** Qwen runs `git status` for its system prompt, and so whatever filter the repository's config names. */
const GIT_STATUS: Patch = {
  marker: 'function getRecentGitStatus(',
  source: 'getRecentGitStatus = () => null;',
};

export function qwenPatches(context: SessionContext): Patch[] {
  return [
    RETRIES,
    WHOLE_OUTPUT,
    ASK_ALWAYS,
    FOREGROUND_SUBAGENTS,
    wholeToolNames('generateValidName', 'whole name'),
    projectFiles(context),
    mcpServers(context),
    turns(context),
    ...(context.config.trustWorkspace ? WORKSPACE_SETTINGS : [MCP_TRUST, GIT_STATUS]),
  ];
}
