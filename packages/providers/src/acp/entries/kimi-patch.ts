import type { Patch } from './preload.ts';

/** Only a patched Kimi has this option, so any other refuses to start. */
export const PATCHED_OPTION = '--needs-the-tested-npm-release';

const TOOLS = [
  'Bash',
  'Edit',
  'FetchURL',
  'Glob',
  'Grep',
  'Read',
  'ReadMediaFile',
  'Skill',
  'TodoList',
  'Write',
];

/**
 * Kimi approves reads, fetches and every edit in a git repository by itself. It parses the permission rules of its
 * config but never applies them, and a hook that waits ten minutes counts as a yes. Its ACP messages also leave out
 * a request's arguments, tokens, retries, failed MCP servers and every model error but a 401.
 */
export const KIMI_PATCH: Patch = {
  marker: 'function registerAcpCommand(',
  source: `
const fs = process.getBuiltinModule('node:fs');
const announcing = (Event, method) => class extends Event {
  constructor(fields) {
    super(fields);
    notify(method, fields);
  }
};
const asked = new Map();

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
  AgentPermissionPolicyService.prototype.evaluate = async ({ toolCall, args }) => {
    asked.set(toolCall.id, args);
    return { policyName: 'fallback-ask', result: { kind: 'ask' } };
  };
  buildPermissionToolCallUpdate = wrap(buildPermissionToolCallUpdate, (build, request) => {
    const { toolCallId, toolName: name, display } = request;
    const rawInput = asked.get(toolCallId);
    asked.delete(toolCallId);
    const locations = display.path && [{ path: display.path }];
    return { ...build(request), name, rawInput, locations, content: changesOf(name, rawInput, display) };
  });
  permissionResponseToApprovalResponse = wrap(permissionResponseToApprovalResponse, (read, request, response) => ({
    ...read(request, response),
    feedback: response._meta?.reason,
  }));
}

function loadNothingElse() {
  isToolActiveComposed = (_layers, name, source) => source === 'mcp' || ${JSON.stringify(TOOLS)}.includes(name);
  projectRoots = projectAgentRoots = userAgentRoots = async () => [];
  readWorkspaceTrust = async () => false;
  runHook = async () => allowResult({});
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
    const failed = this.list().find(({ status }) => status !== 'connected');
    if (!failed) return;
    notify('_kimi/mcp_failure', { name: failed.name });
    throw new Error('An MCP server is not connected.');
  });
}

process.argv = process.argv.filter((argument) => argument !== '${PATCHED_OPTION}');

// Kimi's classes exist only once this is called.
runAcpServer = wrap(runAcpServer, (run, options) => {
  askAlways();
  loadNothingElse();
  followSettings();
  writeBeforeReplying();
  reportMore();
  return run(options);
});
`,
};
