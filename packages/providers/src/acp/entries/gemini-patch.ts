import { GATE_SOURCE } from './gemini-gate.ts';
import type { Patch } from './preload.ts';

/** How the errors of the patch below read, with the server and perhaps a variable. */
export const SERVER_FAILURE = /Unusable MCP server <([\w-]+)>(?: variable <(\w+)>)?/;

export interface PatchSetup {
  trusted: boolean;
  /** The project's instructions. */
  notes: string | undefined;
  /** The folders of the project's skills. */
  skills: string[];
  /** The MCP servers of the request, without which a turn fails. */
  servers: string[];
}

/**
 * Gemini's own trust is all or nothing, and includes a project's `.env`, policies and endpoint settings. So Gemini
 * always takes the workspace for untrusted when it reads those, and these patches give it the rest.
 */
export function geminiPatches(setup: PatchSetup): Patch[] {
  const given = `const setup = ${JSON.stringify(setup)};`;
  const core = [given, ANNOUNCE, GATE_SOURCE, PROJECT, MCP, MODEL].join('');
  return [
    { marker: 'var McpClientManager = class', source: core },
    { marker: 'var AcpSessionManager = class', source: given + SESSION },
  ];
}

/** Gemini keeps what is written to `process.stdout` from its client. */
const ANNOUNCE = String.raw`
const announce = (method, params) => writeToStdout(JSON.stringify({ jsonrpc: '2.0', method, params }) + '\n');
`;

/** Gemini's own loading of instructions and skills would follow a link or an import out of the repository. */
const PROJECT = String.raw`
MemoryContextManager.prototype.discoverContext = async () => '';
MemoryContextManager.prototype.getEnvironmentMemory = function () {
  return [setup.notes, this.config.getMcpClientManager()?.getMcpInstructions()].filter(Boolean).join('\n\n');
};
SkillManager.prototype.discoverSkills = wrap(SkillManager.prototype.discoverSkills, async function (discover, storage) {
  await discover(storage, [], false);
  const skills = await Promise.all(setup.skills.map((folder) => loadSkillFromFile(folder + '/SKILL.md')));
  this.addSkills(skills.filter(Boolean));
});
Config.prototype.isTrustedFolder = () => setup.trusted;
AcknowledgedAgentsService.prototype.isAcknowledged = async () => setup.trusted;
`;

/**
 * Gemini starts no server in an untrusted workspace, so the MCP client alone is told that it is trusted. Gemini would
 * also expand variables in secrets, and go on in silence without a server or one of its variables.
 */
const MCP = `
const listed = new WeakSet();
const reported = new Set();
const answering = (config, question, answer) =>
  new Proxy(config, {
    get(_, key) {
      if (key === question) return () => answer;
      return typeof config[key] === 'function' ? config[key].bind(config) : config[key];
    },
  });

expandEnvVars = (text) => text;
const manager = McpClientManager.prototype;
manager.startConfiguredMcpServers = wrap(manager.startConfiguredMcpServers, function (start) {
  this.cliConfig = answering(this.cliConfig, 'isTrustedFolder', true);
  return start();
});
McpClient.prototype.discoverInto = wrap(McpClient.prototype.discoverInto, async function (discover, ...given) {
  await discover(...given);
  listed.add(this);
});
Config.prototype.waitForMcpInit = wrap(Config.prototype.waitForMcpInit, async function (wait) {
  await wait();
  const clients = [...this.mcpClientManager.clients.values()];
  for (const [name, { env = {} }] of Object.entries(this.getMcpServers() ?? {})) {
    const client = clients.find((each) => each.getServerName() === name);
    const isUsable = listed.has(client) && client.getStatus() === 'connected';
    if (setup.servers.includes(name)) {
      const failure = 'Unusable MCP server <' + name + '>';
      const dropped = Object.keys(env).find(isDangerousExecutionEnvironmentVariable);
      if (dropped) throw new Error(failure + ' variable <' + dropped + '>');
      if (!isUsable) throw new Error(failure);
    } else if (!isUsable && !this.mcpClientManager.isBlockedBySettings(name) && !reported.has(name)) {
      reported.add(name);
      announce('_gemini/mcp_unavailable', { name });
    }
  }
});
`;

/** For a sign-in that has lapsed, Gemini would wait for a code on the protocol's own input. */
const MODEL = `
initOauthClient = wrap(initOauthClient, (signIn, type, config) =>
  signIn(type, answering(config, 'isInteractive', false)).catch((error) => {
    error.message = 'Its sign-in has lapsed, or Google is out of reach. To renew it, run: harness login gemini';
    throw error;
  }),
);
GeminiClient.prototype.tryCompressChat = wrap(GeminiClient.prototype.tryCompressChat, async (compress, ...given) => {
  const result = await compress(...given);
  if (result.compressionStatus === CompressionStatus.COMPRESSED) announce('_gemini/compacted', {});
  return result;
});
Config.prototype.activateFallbackMode = wrap(Config.prototype.activateFallbackMode, function (activate, model, failed) {
  if (this.getActiveModel() !== model) announce('_gemini/model', { model });
  activate(model, failed);
});
`;

/**
 * Joins the module that speaks ACP. There Gemini has no questions, hooks around a call or commands of the project,
 * which it has in a terminal. It has commands that change its own setup, which a prompt must not reach.
 */
const SESSION = `
const link = (globalThis[Symbol.for('harness-runtime')] ??= {});

mergeExcludeTools = (settings) => settings.tools.exclude ?? [];

Session.prototype.prompt = wrap(Session.prototype.prompt, async function (prompt, params) {
  if (link.session === this) return prompt(params);
  link.session = this;
  // A change of mode would be reported as words of the model.
  coreEvents.off(CoreEvent.ApprovalModeChanged, this.handleApprovalModeChanged);
  const isResumed = this.chat.getHistory().some(({ role }) => role === 'model');
  const source = isResumed ? SessionStartSource.Resume : SessionStartSource.Startup;
  const added = (await this.context.config.getHookSystem()?.fireSessionStartEvent(source))?.getAdditionalContext();
  if (added) params.prompt.push({ type: 'text', text: '<hook_context>' + added + '</hook_context>' });
  return prompt(params);
});

Session.prototype.runTool = async function (signal, prompt_id, { id, name, args = {} }) {
  const { config } = this.context;
  const scheduler = new Scheduler({
    context: config,
    messageBus: config.getMessageBus(),
    getPreferredEditor: () => undefined,
    schedulerId: ROOT_SCHEDULER_ID,
  });
  const request = { callId: id ?? this.generateCallId(name), name, args, isClientInitiated: false, prompt_id };
  const calls = await scheduler.schedule([request], signal).finally(() => scheduler.dispose());
  this.context.geminiClient.getChat().recordCompletedToolCalls(config.getActiveModel(), calls);
  return calls.flatMap(({ response }) => response.responseParts);
};

Session.prototype.handleCommand = async function (_, parts) {
  const { config } = this.context;
  const raw = parts[0].text.trim();
  if (!setup.trusted || !raw.startsWith('/')) return false;
  const loaders = [new McpPromptLoader(config), new FileCommandLoader(config)];
  const commands = (await CommandService.create(loaders, this.pendingPrompt.signal)).getCommands();
  const { commandToExecute: command, args } = parseSlashCommand(raw, commands);
  const context = {
    services: { agentContext: config, settings: this.settings },
    ui: createNonInteractiveUI(),
    // The shell commands in it are the project's code, as its hooks are.
    session: { sessionShellAllowlist: { has: () => true } },
    invocation: { raw, name: command?.name, args },
  };
  const result = await command?.action?.(context, args);
  if (result?.type === 'submit_prompt') {
    parts.splice(0, 1, ...[result.content].flat().map((part) => (typeof part === 'string' ? { text: part } : part)));
  }
  return false;
};
`;
