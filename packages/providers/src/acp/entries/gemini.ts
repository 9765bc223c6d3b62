import type { SessionContext } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import { stringify } from 'smol-toml';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { credentialsFor } from '../../shared/login.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { GEMINI_DIALECT, GEMINI_SKILLS } from './gemini-dialect.ts';
import { GEMINI_PATCH } from './gemini-patch.ts';
import { preloadOptions } from './preload.ts';

/** The version that the provider is tested with. */
const GEMINI_RELEASE: Release = {
  npmPackage: '@google/gemini-cli',
  version: '0.72.0',
  executables: ['@google/gemini-cli/bundle/gemini.js'],
};

const POLICY_FOLDER = '.gemini/policies';
/** Otherwise it loads itself twice, the second time with a larger heap. */
const ONE_PROCESS = { GEMINI_CLI_NO_RELAUNCH: 'true' };

export const GEMINI: BuiltInAcpEntry = {
  id: 'gemini',
  name: 'Gemini CLI',
  command: 'gemini',
  versionArgs: ['--version'],
  versionEnv: ONE_PROCESS,
  release: GEMINI_RELEASE,
  settings: { model: {}, instructions: true },
  skills: GEMINI_SKILLS,
  asksAlways: true,
  readOnly: [POLICY_FOLDER],
  dialect: GEMINI_DIALECT,
  modelApis: ['gemini'],
  // It has no command for signing in, and asks when it first starts.
  login: {
    args: [],
    env: { GEMINI_CLI_HOME: '{{home}}', GEMINI_DEFAULT_AUTH_TYPE: 'oauth-personal' },
    files: ['.gemini/oauth_creds.json'],
  },
  relocation: { files: ['.gemini/projects.json', '.gemini/{tmp,history}/*/.project_root'] },
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.skills': 'native',
    'input.image': 'native',
    'policy.enforce': 'native',
    // It reports tokens only at the end of a turn that is neither cancelled nor failed.
    'usage.tokens': 'degraded',
  },
  prepare,
};

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  advanced: { ignoreLocalEnv: true },
  // The default format would replace each `@word` in the instructions.
  context: { importFormat: 'flat' },
  hooksConfig: { enabled: false },
  // Without `directWebFetch`, a fetch is described by the first 100 characters of a prompt.
  experimental: { enableAgents: false, directWebFetch: true },
  tools: {
    shell: { enableInteractiveShell: false },
    exclude: [
      'ask_user',
      'enter_plan_mode',
      'exit_plan_mode',
      'invoke_agent',
      'list_mcp_resources',
      'read_mcp_resource',
      'update_topic',
      'write_todos',
    ],
  },
};

const BUILT_IN_SKILLS = ['antigravity-support', 'skill-creator'];

const POLICY = {
  rule: [
    // Under a rule with no pattern, Gemini still runs the commands that it takes for safe.
    { toolName: 'run_shell_command', argsPattern: '.', decision: 'ask_user', priority: 999 },
    { toolName: '*', decision: 'ask_user', priority: 998 },
  ],
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { endpoint, env } = options;
  const signedIn = (await credentialsFor(GEMINI, options)) !== undefined;
  const skills = config.skills?.map(({ name }) => name) ?? [];
  const servers = Object.keys(config.mcpServers ?? {});
  const settings = {
    ...SETTINGS,
    security: {
      auth: { selectedType: signedIn ? 'oauth-personal' : 'gemini-api-key' },
      disableAlwaysAllow: true,
      disableYoloMode: true,
    },
    skills: {
      enabled: skills.length > 0,
      disabled: BUILT_IN_SKILLS.filter((name) => !skills.includes(name)),
    },
    mcp: { allowed: servers },
  };
  await Promise.all([
    // A skill here would take the place of a configured one.
    host.writeFolder('.agents/skills', []),
    host.writeFolder(POLICY_FOLDER, [{ path: 'ask.toml', content: stringify(POLICY) }]),
    host.writeFile('.gemini/settings.json', JSON.stringify(settings)),
    host.writeFile('.gemini/GEMINI.md', config.instructions ?? ''),
  ]);
  return {
    args: ['--acp', ...(config.model ? [`--model=${config.model}`] : [])],
    env: {
      GEMINI_CLI_HOME: host.home,
      ...ONE_PROCESS,
      // An untrusted workspace's settings, policies, hooks, extensions and MCP servers are not loaded.
      GEMINI_CLI_TRUST_WORKSPACE: 'false',
      // It would open a browser on the server for a sign-in that has lapsed.
      ...(signedIn && { NO_BROWSER: 'true' }),
      ...(endpoint?.baseUrl && { GOOGLE_GEMINI_BASE_URL: endpoint.baseUrl }),
      ...((servers.length > 0 || signedIn) && {
        NODE_OPTIONS: await preloadOptions(host, '.gemini/preload.mjs', [GEMINI_PATCH], env?.NODE_OPTIONS),
      }),
    },
    // The key travels over standard input, so that it is in no file and no environment. Gemini insists on one.
    ...(!signedIn && {
      authenticate: { methodId: 'gemini-api-key', _meta: { 'api-key': endpoint?.apiKey ?? 'none' } },
    }),
  };
}
