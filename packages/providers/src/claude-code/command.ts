import { join } from 'node:path';
import type { Command, ModelLimits, SessionContext } from '@harness-runtime/core';
import { commandOf, type HarnessOptions } from '../shared/harness-options.ts';
import { CLAUDE_CODE, KEY_VARIABLE } from './entry.ts';
import { planOutput } from './output-schema.ts';
import { prepareProject } from './project.ts';
import { writeSkills } from './skills.ts';
import { OFFERED_TOOLS, PLAN_MODE_TOOLS, RESOURCE_TOOLS } from './tools.ts';

const TOOLS = [...OFFERED_TOOLS, ...RESOURCE_TOOLS.keys()];

// Claude Code ignores settings that it cannot validate, ask rules included, so these stay few.
const SETTINGS = {
  // With a rule for `Agent`, Claude Code refuses to go on with a subagent that has finished. A hook holds that tool.
  permissions: { ask: ['mcp__*', ...TOOLS.filter((name) => name !== 'Agent')] },
  // The check would name every fetched host to the vendor, whatever the endpoint.
  skipWebFetchPreflight: true,
  // A message from another Claude Code would start a turn that nobody requested.
  crossSessionInbound: 'refuse',
  // A skill's text can hold commands, which Claude Code would run as it opens the skill.
  disableSkillShellExecution: true,
  // Its own sandbox runs commands unasked, and a trusted project could turn it on.
  sandbox: { enabled: false },
};

const FIXED_ARGUMENTS = [
  '--print',
  '--verbose',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--include-partial-messages',
  '--forward-subagent-text',
  '--thinking-display=summarized',
  '--permission-prompt-tool=stdio',
  '--permission-mode=manual',
  // Otherwise a resumed session keeps its first instructions.
  '--system-prompt-snapshot=off',
];

const FIXED_ENVIRONMENT = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
  // A sign-in would bring the account's connectors, which no request has named.
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  // An execution ends when Claude Code is idle, which is after its background subagents have reported.
  CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
  // Its memory would lie in the conversation's home, where no later conversation finds it.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  // The home is copied to other workers as soon as a turn ends, so no write of the history may be put off.
  CLAUDE_CODE_EAGER_FLUSH: '1',
  // Policy reads a command or a relative path as starting in the workspace, so `cd` must not last.
  CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
  // Together these choose TodoWrite, which states the whole plan in each call.
  CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
  CLAUDE_CODE_ENABLE_TASKS: '0',
};

/**
 * Claude Code gives its list of skills a hundredth of the window, at four characters a token. Its own skills take about
 * 6,500 characters, so with a small window the user's would lose their descriptions.
 */
const MIN_SKILL_LIST_LENGTH = 16_000;

export interface PreparedCommand {
  /** Short of the arguments that pick a native session. */
  command: Command & { args: string[] };
  skillNames: string[];
  projectMayDeny: boolean;
}

/** For a model behind the gateway's translation, which also answers the subagents and the side calls. */
function foreignModelVariables(model: string, limits: ModelLimits): Record<string, string> {
  const aliases = ['FABLE', 'OPUS', 'SONNET', 'HAIKU'];
  return {
    ...Object.fromEntries(aliases.map((alias) => [`ANTHROPIC_DEFAULT_${alias}_MODEL`, model])),
    CLAUDE_CODE_MAX_CONTEXT_TOKENS: String(limits.contextWindow),
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(limits.maxOutputTokens),
    CLAUDE_CODE_ALWAYS_ENABLE_EFFORT: '1',
    // Other models were not trained to search for tools, so all are offered unless they would crowd the window.
    ENABLE_TOOL_SEARCH: 'auto',
    SLASH_COMMAND_TOOL_CHAR_BUDGET: String(
      Math.max(Math.ceil(limits.contextWindow / 25), MIN_SKILL_LIST_LENGTH),
    ),
    // That line heads the prompt and changes, which would defeat the prompt cache of any other vendor.
    CLAUDE_CODE_ATTRIBUTION_HEADER: '0',
  };
}

export async function prepareCommand(
  context: SessionContext,
  options: HarnessOptions,
): Promise<PreparedCommand> {
  const { host, config } = context;
  const output = planOutput(config.outputSchema);
  const [command, shellSetup, project, { plugin, skillNames }] = await Promise.all([
    commandOf(options, CLAUDE_CODE),
    host.writeFile('shell-setup.sh', `unset ${KEY_VARIABLE}\n`),
    prepareProject(context),
    writeSkills(context),
  ]);
  const prompt = [project.notes, config.instructions, output.instructions].filter(Boolean).join('\n\n');
  const promptFile = prompt && (await host.writeFile('instructions.md', prompt));
  // Named even when it is the default, or a resumed session would keep the model of its last turn.
  const model = config.model ?? options.model ?? options.env?.ANTHROPIC_MODEL ?? project.model ?? 'default';
  const { baseUrl, apiKey, limits } = options.endpoint ?? {};
  const tools = TOOLS.filter((name) => config.mode !== 'plan' || !PLAN_MODE_TOOLS.has(name));
  // The variable outranks `--effort`, so it is the one way that neither a project nor the operator's `env` can undo.
  const fixed = { ...FIXED_ENVIRONMENT, ...(config.effort && { CLAUDE_CODE_EFFORT_LEVEL: config.effort }) };
  const args = [
    ...FIXED_ARGUMENTS,
    // Variables in these settings outrank those of a trusted project.
    `--settings=${JSON.stringify({ ...SETTINGS, env: fixed })}`,
    ...project.args,
    `--tools=${tools.join(',')}`,
    ...(plugin ? [`--plugin-dir=${plugin}`] : []),
    `--model=${model}`,
    ...(promptFile ? [`--append-system-prompt-file=${promptFile}`] : []),
    ...(output.nativeSchema ? [`--json-schema=${output.nativeSchema}`] : []),
  ];
  const env = {
    ...(limits && config.model && foreignModelVariables(config.model, limits)),
    ...options.env,
    ...fixed,
    ...project.env,
    CLAUDE_CONFIG_DIR: join(host.home, '.claude'),
    CLAUDE_ENV_FILE: shellSetup,
    ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }),
    ...((apiKey || baseUrl) && {
      // Claude Code wants a key even for an endpoint that does not.
      [KEY_VARIABLE]: apiKey || 'none',
      // A trusted project's settings then cannot name another endpoint, proxy or key.
      CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: '1',
    }),
  };
  return { command: { command, args, env }, skillNames, projectMayDeny: project.mayDeny };
}
