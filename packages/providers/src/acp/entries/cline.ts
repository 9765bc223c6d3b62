import type { McpServer, SessionContext } from '@harness-runtime/core';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import type { AcpEntry, AcpSetup } from '../entry.ts';
import { refuseProjectCode } from './cline-copilot-goose-project.ts';
import { CLINE_SKILLS, clineDialect, LOG_FILE } from './cline-dialect.ts';

const PROVIDER = 'openai-compatible';
const SETTINGS = '.cline/data/settings';

/** Cline runs what it finds in these, in a project as in its home. An agent there may use tools unasked. */
const CODE_FOLDERS = ['.agents/plugins', '.cline/agents', '.cline/hooks', '.cline/plugins'];
const HOME_CODE_FOLDERS = [...CODE_FOLDERS, 'Documents/Cline'];

export const CLINE: AcpEntry = {
  id: 'cline',
  name: 'Cline',
  command: 'cline',
  versionArgs: ['--version'],
  release: { npmPackage: 'cline', version: '3.0.76', executables: ['@cline/cli-*/bin/cline'] },
  modelApis: ['openai-chat'],
  args: ['--acp'],
  env: {
    CLINE_API_KEY: '{{apiKey}}',
    CLINE_DIR: '{{home}}/.cline',
    CLINE_LOG_PATH: `{{home}}/${LOG_FILE}`,
    CLINE_MODEL: '{{model}}',
    CLINE_NO_AUTO_UPDATE: '1',
    // Otherwise it starts a daemon that outlives it.
    CLINE_SESSION_BACKEND_MODE: 'local',
    CLINE_TELEMETRY_DISABLED: '1',
  },
  files: {
    '.cline/rules/instructions.md': '{{instructions}}',
    [LOG_FILE]: '',
    [`${SETTINGS}/global-settings.json`]: {
      autoUpdateEnabled: false,
      telemetryOptOut: true,
      disabledTools: ['ask_question', 'spawn_agent', 'ux_verifier'],
    },
    // It passes over a model that it does not know, and would pick the tools of a loaded session for another.
    [`${SETTINGS}/models.json`]: {
      version: 1,
      providers: { [PROVIDER]: { models: { '{{model}}': { name: '{{model}}' } } } },
    },
    [`${SETTINGS}/providers.json`]: {
      version: 1,
      providers: {
        [PROVIDER]: {
          settings: { provider: PROVIDER, model: '{{model}}', baseUrl: '{{baseUrl}}' },
          updatedAt: new Date(0).toISOString(),
        },
      },
    },
  },
  // With a sign-in, too, the model must be the one that was asked for.
  afterOpen: [{ method: 'session/set_config_option', params: { configId: 'model', value: '{{model}}' } }],
  skills: CLINE_SKILLS,
  mcpInSession: false,
  asksAlways: true,
  readOnly: HOME_CODE_FOLDERS,
  login: {
    args: ['auth', 'cline'],
    env: { CLINE_NO_AUTO_UPDATE: '1' },
    files: [`${SETTINGS}/providers.json`],
  },
  capabilities: {
    'conversation.continuity': 'native',
    // A server that failed shows only once the turn is over.
    'extension.mcp': 'degraded',
    // It says that it takes images, and drops them.
    'input.image': 'unsupported',
    // Hooks and plugins in the workspace are looked for only when its process starts.
    'policy.enforce': 'degraded',
  },
  prepare,
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  await refuseProjectCode('Cline', host.workspace, [...CODE_FOLDERS, '.clinerules/hooks']);
  for (const folder of HOME_CODE_FOLDERS) await host.writeFolder(folder, []);
  const servers = Object.entries(config.mcpServers ?? {});
  const mcpServers = Object.fromEntries(servers.map(([name, server]) => [name, registrationOf(server)]));
  await host.writeFile(`${SETTINGS}/cline_mcp_settings.json`, JSON.stringify({ mcpServers }));
  // Cline would not tell the model where a skill's other files are.
  const folders = config.skills?.map(({ name }) => `- ${host.home}/${CLINE_SKILLS.folder}/${name}`) ?? [];
  const note = folders.length > 0 ? `The files of your skills are in:\n${folders.join('\n')}` : '';
  await host.writeFile('.cline/rules/skill-folders.md', note);
  return {
    env: hasEndpoint(options) ? { CLINE_PROVIDER: PROVIDER } : {},
    dialect: clineDialect(host, Object.keys(mcpServers)),
  };
}

function registrationOf(server: McpServer): object {
  return { transport: { ...server, type: server.type === 'http' ? 'streamableHttp' : server.type } };
}
