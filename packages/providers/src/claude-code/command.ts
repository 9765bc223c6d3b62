import { join } from 'node:path';
import type { Command, SessionContext } from '@harness-runtime/core';
import { commandOf, type HarnessOptions } from '../shared/harness-options.ts';
import { FACTS } from './facts.ts';
import { planOutput } from './output-schema.ts';
import { OFFERED_TOOLS } from './tools.ts';
import { readWorkspaceNotes } from './workspace-notes.ts';

const MAX_RETRIES = 3;

// Claude Code ignores settings that it cannot validate, ask rules included, so these stay few.
const SETTINGS = {
  // `*` covers tools of later versions. The names are for a version that does not know the wildcard.
  permissions: { ask: ['*', ...OFFERED_TOOLS] },
  // The check would name every fetched host to the vendor, whatever the endpoint.
  skipWebFetchPreflight: true,
  // A message from another Claude Code would start a turn that nobody requested.
  crossSessionInbound: 'refuse',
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
  `--tools=${OFFERED_TOOLS.join(',')}`,
  // No hook, rule, variable, server, skill or agent is taken from files that a repository or an agent can write.
  '--setting-sources=',
  '--strict-mcp-config',
  '--disable-slash-commands',
  // Otherwise a resumed session keeps its first instructions.
  '--system-prompt-snapshot=off',
];

const FIXED_ENVIRONMENT = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
  // A background task starts a turn of its own when it ends.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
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
): Promise<Required<Command>> {
  const output = planOutput(config.outputSchema);
  const [command, shellSetup, notes] = await Promise.all([
    commandOf(options, FACTS),
    host.writeFile('shell-setup.sh', `unset ${FACTS.keyVariable}\n`),
    readWorkspaceNotes(host),
  ]);
  const prompt = [notes, config.instructions, output.instructions].filter(Boolean).join('\n\n');
  const promptFile = prompt && (await host.writeFile('instructions.md', prompt));
  // Named even when it is the default, or a resumed session would keep the model of its last turn.
  const model = config.model ?? options.model ?? options.env?.ANTHROPIC_MODEL ?? 'default';
  const { baseUrl, apiKey } = options.endpoint ?? {};
  return {
    command,
    args: [
      ...FIXED_ARGUMENTS,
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
      ...((apiKey || baseUrl) && { [FACTS.keyVariable]: apiKey || 'none' }),
    },
  };
}
