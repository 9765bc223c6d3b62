/** @import { Patch } from '../shared/types.ts' */
/** @import { Acp, Core, Settings } from './types.ts' */
import { setFlagsFromString } from 'node:v8';
import { lineOf } from '../shared/acp.mjs';
import { withResult, wrap } from '../shared/wrap.mjs';
import { askAlways } from './gate.mjs';
import { patchSession } from './session.mjs';

/**
 * Gemini's own trust is all or nothing, and includes a project's `.env`, policies and endpoint settings. So Gemini
 * always takes the workspace for untrusted when it reads those, and these patches give it the rest.
 * @param {Settings} settings
 * @returns {Patch<Core & Acp>[]}
 */
export function patchesFor(settings) {
  return [
    {
      marker: 'var McpClientManager = class',
      apply(core) {
        // V8 would spend over a second on optimising Gemini's parser of shell commands, and make an exit wait for that.
        setFlagsFromString('--liftoff-only');
        askAlways(core);
        loadProject(core, settings);
        requireServers(core, settings);
        reportModel(core);
        // Gemini has no setting for it, and takes a million tokens for a model that it does not know.
        const { contextWindow } = settings;
        if (contextWindow) core.tokenLimit = () => contextWindow;
      },
    },
    { marker: 'var AcpSessionManager = class', apply: (acp) => patchSession(acp, settings) },
  ];
}

/**
 * Gemini keeps what is written to `process.stdout` from its client.
 * @param {Core} core
 * @param {string} name
 * @param {object} params
 */
function announce(core, name, params = {}) {
  core.writeToStdout(lineOf({ method: `_gemini/${name}`, params }));
}

/**
 * Gemini's own loading of instructions and skills would follow a link or an import out of the repository.
 * @param {Core} core
 * @param {Settings} settings
 */
function loadProject(core, { notes, skills, isTrusted }) {
  const memory = core.MemoryContextManager.prototype;
  memory.discoverContext = async () => '';
  memory.getEnvironmentMemory = function () {
    return [notes, this.config.getMcpClientManager()?.getMcpInstructions()].filter(Boolean).join('\n\n');
  };
  wrap(core.SkillManager.prototype, 'discoverSkills', async function (discover, storage) {
    await discover(storage, [], false);
    const loaded = await Promise.all(skills.map((folder) => core.loadSkillFromFile(`${folder}/SKILL.md`)));
    this.addSkills(loaded.filter(Boolean));
  });
  core.Config.prototype.isTrustedFolder = () => isTrusted;
  core.AcknowledgedAgentsService.prototype.isAcknowledged = async () => isTrusted;
}

/**
 * Gemini starts no server in an untrusted workspace, so the MCP client alone is told that it is trusted. Gemini would
 * also expand variables in secrets, and go on in silence without a server or one of its variables.
 * @param {Core} core
 * @param {Settings} settings
 */
function requireServers(core, { requiredServers }) {
  const listed = new WeakSet();
  const reported = new Set();
  core.expandEnvVars = (text) => text;
  wrap(core.McpClientManager.prototype, 'startConfiguredMcpServers', function (start) {
    this.cliConfig = withResult(this.cliConfig, 'isTrustedFolder', true);
    return start();
  });
  wrap(core.McpClient.prototype, 'discoverInto', async function (discover, ...given) {
    await discover(...given);
    listed.add(this);
  });
  wrap(core.Config.prototype, 'waitForMcpInit', async function (wait) {
    await wait();
    const clients = [...this.mcpClientManager.clients.values()];
    for (const [name, { env = {} }] of Object.entries(this.getMcpServers() ?? {})) {
      const client = clients.find((each) => each.getServerName() === name);
      const isUsable = client && listed.has(client) && client.getStatus() === 'connected';
      if (requiredServers.includes(name)) {
        const variable = Object.keys(env).find(core.isDangerousExecutionEnvironmentVariable);
        if (isUsable && !variable) continue;
        announce(core, 'mcp_failure', { name, variable });
        throw new Error('An MCP server cannot be used.');
      }
      if (isUsable || this.mcpClientManager.isBlockedBySettings(name) || reported.has(name)) continue;
      reported.add(name);
      announce(core, 'mcp_unavailable', { name });
    }
  });
}

/** @param {Core} core */
function reportModel(core) {
  // For a sign-in that has lapsed, Gemini would wait for a code on the protocol's own input.
  wrap(core, 'initOauthClient', (signIn, type, config) =>
    signIn(type, withResult(config, 'isInteractive', false)).catch((error) => {
      error.message =
        'Its sign-in has lapsed, or Google is out of reach. To renew it, run: harness login gemini';
      throw error;
    }),
  );
  wrap(core.GeminiClient.prototype, 'tryCompressChat', async (compress, ...given) => {
    const result = await compress(...given);
    if (result.compressionStatus === core.CompressionStatus.COMPRESSED) announce(core, 'compacted');
    return result;
  });
  wrap(core.Config.prototype, 'activateFallbackMode', function (activate, model, failed) {
    if (this.getActiveModel() !== model) announce(core, 'model', { model });
    activate(model, failed);
  });
}
