import { join } from 'node:path';
import type { Command, SessionContext } from '@harness-runtime/core';
import { commandOf, type HarnessOptions } from '../shared/harness-options.ts';
import { programsOf } from '../shared/mcp-programs.ts';
import { readWorkspaceNotes } from '../shared/workspace-notes.ts';
import { CLAUDE_CODE, KEY_VARIABLE } from './entry.ts';
import { planOutput } from './output-schema.ts';
import { writeSkills } from './skills.ts';
import { OFFERED_TOOLS, RESOURCE_TOOLS } from './tools.ts';

const MAX_RETRIES = 3;
const NOTE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'];

// Claude Code ignores settings that it cannot validate, ask rules included, so these stay few.
const SETTINGS = {
  // `*` covers tools of later versions. The names are for a version that does not know the wildcard.
  permissions: { ask: ['*', ...OFFERED_TOOLS, ...RESOURCE_TOOLS.keys(), 'Skill'] },
  // The check would name every fetched host to the vendor, whatever the endpoint.
  skipWebFetchPreflight: true,
  // A message from another Claude Code would start a turn that nobody requested.
  crossSessionInbound: 'refuse',
  // A skill's text can hold commands, which Claude Code would run as it opens the skill.
  disableSkillShellExecution: true,
  disableBundledSkills: true,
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
  `--settings=${JSON.stringify(SETTINGS)}`,
  // No hook, rule, variable, server, skill or agent is taken from files that a repository or an agent can write.
  '--setting-sources=',
  '--strict-mcp-config',
  // Otherwise a resumed session keeps its first instructions.
  '--system-prompt-snapshot=off',
];

const FIXED_ENVIRONMENT = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
  // A sign-in would bring the account's connectors, which no request has named.
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  // A background task starts a turn of its own when it ends.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  // The home is copied to other workers as soon as a turn ends, so no write of the history may be put off.
  CLAUDE_CODE_EAGER_FLUSH: '1',
  // Policy reads a command or a relative path as starting in the workspace, so `cd` must not last.
  CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
  // Together these choose TodoWrite, which states the whole plan in each call.
  CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
  CLAUDE_CODE_ENABLE_TASKS: '0',
};

/** The command for this conversation, short of the arguments that pick a native session. */
export async function prepareCommand(
  { host, config }: SessionContext,
  options: HarnessOptions,
): Promise<Command & { args: string[] }> {
  const output = planOutput(config.outputSchema);
  const { skills = [], mcpServers = {} } = config;
  const tools = [
    ...OFFERED_TOOLS,
    ...(skills.length > 0 ? ['Skill'] : []),
    ...(Object.keys(mcpServers).length > 0 ? RESOURCE_TOOLS.keys() : []),
  ];
  const [command, shellSetup, notes, plugin] = await Promise.all([
    commandOf(options, CLAUDE_CODE),
    host.writeFile('shell-setup.sh', `unset ${KEY_VARIABLE}\n`),
    readWorkspaceNotes(host, NOTE_FILES),
    writeSkills(host, skills),
  ]);
  const prompt = [notes, config.instructions, output.instructions].filter(Boolean).join('\n\n');
  const promptFile = prompt && (await host.writeFile('instructions.md', prompt));
  // Named even when it is the default, or a resumed session would keep the model of its last turn.
  const model = config.model ?? options.model ?? options.env?.ANTHROPIC_MODEL ?? 'default';
  const { baseUrl, apiKey } = options.endpoint ?? {};
  return {
    command,
    helpers: programsOf(mcpServers),
    args: [
      ...FIXED_ARGUMENTS,
      `--tools=${tools.join(',')}`,
      skills.length > 0 ? `--plugin-dir=${plugin}` : '--disable-slash-commands',
      `--model=${model}`,
      ...(promptFile ? [`--append-system-prompt-file=${promptFile}`] : []),
      ...(output.nativeSchema ? [`--json-schema=${output.nativeSchema}`] : []),
    ],
    env: {
      CLAUDE_CODE_MAX_RETRIES: String(MAX_RETRIES),
      ...options.env,
      ...FIXED_ENVIRONMENT,
      CLAUDE_CONFIG_DIR: join(host.home, '.claude'),
      CLAUDE_ENV_FILE: shellSetup,
      ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }),
      // Claude Code wants a key even for an endpoint that does not.
      ...((apiKey || baseUrl) && { [KEY_VARIABLE]: apiKey || 'none' }),
    },
  };
}
