import type { SessionContext } from '@harness-runtime/core';
import type { Patch } from './preload.ts';
import { mayQuoteSource } from './project-files.ts';

const TOOLS = [
  ...['Bash', 'Edit', 'FetchURL', 'Glob', 'Grep', 'Read', 'ReadMediaFile', 'Write'],
  ...['Agent', 'AgentSwarm', 'AskUserQuestion', 'Skill', 'TodoList'],
  ...['TaskList', 'TaskOutput', 'TaskStop', 'WaitFor'],
];

export function kimiPatch({ host, config }: SessionContext, skillFolders: string[]): Patch {
  const settings = {
    isTrusted: config.trustWorkspace === true,
    requiredServers: Object.keys(config.mcpServers ?? {}),
    skillFolders,
    tools: TOOLS,
  };
  const mayQuote = mayQuoteSource([host.repositoryRoot ?? host.workspace, host.home]);
  return {
    marker: 'function registerAcpCommand(',
    source: `const settings = ${JSON.stringify(settings)};${mayQuote}${SOURCE}`,
  };
}

/**
 * Kimi approves reads, fetches and every edit in a git repository by itself. It parses the permission rules of its
 * config but never applies them, and a hook that waits ten minutes counts as a yes. Its ACP messages also leave out
 * a request's arguments, tokens, retries, failed MCP servers and every model error but a 401.
 */
const SOURCE = `
const fs = process.getBuiltinModule('node:fs');
const watching = (Event, listener) => class extends Event {
  constructor(fields) {
    super(fields);
    listener(fields);
  }
};
const announcing = (Event, method) => watching(Event, (fields) => notify(method, fields));
const asked = new Map();
const parentCalls = new Map();
// A model may number the calls of each agent from zero.
const idOf = ({ agentId, turnId, toolCallId }) => (agentId === 'main' ? '' : agentId + ':') + acpToolCallId(turnId, toolCallId);

function changesOf(name, args, { path }) {
  if (name !== 'Write' && name !== 'Edit') return [];
  const info = fs.statSync(path, { throwIfNoEntry: false });
  if (info && (!info.isFile() || info.size > 2 ** 20)) return [];
  const oldText = info ? fs.readFileSync(path, 'utf8') : null;
  const newText = name === 'Write'
    ? (args.mode === 'append' ? oldText ?? '' : '') + args.content
    : (oldText ?? '')[args.replace_all ? 'replaceAll' : 'replace'](args.old_string, () => args.new_string);
  return [{ type: 'diff', path, oldText, newText }];
}

function askAlways() {
  AgentPermissionPolicyService.prototype.evaluate = async () => ({ policyName: 'fallback-ask', result: { kind: 'ask' } });
  PermissionApprovalRequested = watching(PermissionApprovalRequested, (request) => asked.set(idOf(request), request.toolInput));
  buildPermissionToolCallUpdate = (request) => {
    const { agentId, toolName: name, display } = request;
    const toolCallId = idOf(request);
    const rawInput = asked.get(toolCallId);
    asked.delete(toolCallId);
    const locations = display.path && [{ path: display.path }];
    const content = changesOf(name, rawInput, display);
    return { toolCallId, parentCallId: parentCalls.get(agentId), title: name, name, rawInput, locations, content };
  };
  // Its own request holds only the first question, and takes no answer but one of the options.
  AcpInteractionBridge.prototype.handleQuestion = async function ({ questions }) {
    const toolCall = { toolCallId: 'question', _meta: { questions } };
    const { _meta } = await this.conn.requestPermission({ sessionId: this.sessionId, toolCall, options: [] });
    if (!_meta?.answers) return null;
    return Object.fromEntries(Object.entries(_meta.answers).map(([index, text]) => [questions[index].question, text]));
  };
  permissionResponseToApprovalResponse = wrap(permissionResponseToApprovalResponse, (read, request, response) => ({
    ...read(request, response),
    feedback: response._meta?.reason,
  }));
}

function limitLoading() {
  isToolActiveComposed = wrap(isToolActiveComposed, (isActive, layers, name, source) =>
    (source === 'mcp' || settings.tools.includes(name)) && isActive(layers, name, source),
  );
  // The provider reads the project's instructions, since Kimi follows their links anywhere and reads no import.
  loadAgentsMdForRoots = wrap(loadAgentsMdForRoots, async (load, deps, home, folders) => ({
    ...(await load(deps, home, [])),
    paths: (await load(deps, home, folders)).paths,
  }));
  // By itself, it looks for skills at the repository's root alone.
  projectRoots = async () => settings.skillFolders.map((path) => ({ path, source: 'project' }));
  parseSkillText = wrap(parseSkillText, (parse, skill) => {
    if (skill.source !== 'project' || mayQuote(skill.skillMdPath)) return parse(skill);
    throw new SkillParseError(skill.skillMdPath + ' links out of the repository.');
  });
  if (!settings.isTrusted) projectAgentRoots = async () => [];
  userAgentRoots = async () => [];
  readWorkspaceTrust = async () => settings.isTrusted;
  // Hooks come only from its home, where an approved command could have put one.
  runHook = async () => allowResult({});
}

// Between turns, nobody is there to approve a call.
function workOnlyInTurns() {
  const { prototype: subagent } = SubagentTool;
  const { prototype: tasks } = AgentTaskService;
  subagent.execution = wrap(subagent.execution, (run, args, call) => run({ ...args, run_in_background: false }, call));
  tasks.notifyAgentTask = wrap(tasks.notifyAgentTask, async function (wake, task) {
    if (this.loop.snapshot().state === 'running') await wake(task);
  });
}

// Its ACP messages hold the calls of the main agent alone.
function reportSubagents() {
  const started = new Map();
  const update = (fields) => notify('session/update', { update: fields });
  ToolCallStarted = watching(ToolCallStarted, (call) => {
    started.set(call.toolCallId, idOf(call));
    if (call.agentId === 'main') return;
    const { name, args: rawInput } = call;
    update({ sessionUpdate: 'tool_call', toolCallId: idOf(call), parentCallId: parentCalls.get(call.agentId), name, rawInput });
  });
  emitAgentRunSpawned = wrap(emitAgentRunSpawned, (emit, caller, agentId, meta) => {
    parentCalls.set(agentId, started.get(meta.parentToolCallId));
    emit(caller, agentId, meta);
  });
  ToolResultEvent = watching(ToolResultEvent, (result) => {
    started.delete(result.toolCallId);
    if (result.agentId !== 'main') update({ ...toolResultToSessionUpdate('', result).update, toolCallId: idOf(result) });
  });
}

// A loaded session would keep the instructions and skills that it began with.
function followSettings() {
  const { prototype: session } = AcpSession;
  const { prototype: profiles } = AgentProfileService;
  const ofEndpoint = process.env.KIMI_MODEL_NAME && ENV_MODEL_ALIAS_KEY;
  let profile;
  profiles.configure = wrap(profiles.configure, function (configure, options) {
    profile = this;
    configure(options);
  });
  session.replayHistory = wrap(session.replayHistory, async (replay) => {
    await profile.bind({ profile: DEFAULT_AGENT_PROFILE_NAME });
    await replay();
  });
  session.setModel = wrap(session.setModel, (set, id) => set(ofEndpoint || id));
}

// Kimi would answer a prompt before the turn is in its history, which is copied as soon as the turn ends.
function writeBeforeReplying() {
  const { prototype: session } = AcpSession;
  const { prototype: logs } = WireService;
  const written = new Set();
  logs.appendRecord = wrap(logs.appendRecord, function (append, ...given) {
    written.add(this);
    append(...given);
  });
  session.prompt = wrap(session.prompt, (prompt, ...given) =>
    prompt(...given).finally(() => Promise.allSettled([...written].map((log) => log.flush()))),
  );
}

function reportMore() {
  const { prototype: session } = AcpSession;
  const named = (build, sessionId, event) => {
    const { update } = build(sessionId, event);
    return { sessionId, update: { ...update, name: event.name, content: undefined } };
  };
  toolCallStartToSessionUpdate = wrap(toolCallStartToSessionUpdate, named);
  toolCallLazyCreateToSessionUpdate = wrap(toolCallLazyCreateToSessionUpdate, named);
  toolCallStartedUpgradeToSessionUpdate = wrap(toolCallStartedUpgradeToSessionUpdate, named);
  toolCallDeltaToSessionUpdate = () => null;
  TurnStepCompleted = announcing(TurnStepCompleted, '_kimi/step');
  TurnStepRetrying = announcing(TurnStepRetrying, '_kimi/retry');
  session.emitLocalChunk = (title) => notify('session/update', { update: { sessionUpdate: 'notice', title } });
  session.onTurnEnded = wrap(session.onTurnEnded, (end, event) => {
    if (event.reason === 'failed') notify('_kimi/error', event.error);
    end(event);
  });
  const { prototype: mcp } = AgentMcpService;
  mcp.waitForInitialLoad = wrap(mcp.waitForInitialLoad, async function (wait, signal) {
    await wait(signal);
    const failed = this.list().find(({ name, status }) => status !== 'connected' && settings.requiredServers.includes(name));
    if (!failed) return;
    notify('_kimi/mcp_failure', { name: failed.name });
    throw new Error('An MCP server is not connected.');
  });
}

// Kimi's classes exist only once this is called.
runAcpServer = wrap(runAcpServer, (run, options) => {
  askAlways();
  limitLoading();
  workOnlyInTurns();
  reportSubagents();
  followSettings();
  writeBeforeReplying();
  reportMore();
  return run(options);
});
`;
