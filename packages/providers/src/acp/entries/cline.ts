import type { SessionContext } from '@harness-runtime/core';
import type { Skill } from '@harness-runtime/protocol';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { CLINE_DIALECT, CLINE_SKILLS } from './cline-dialect.ts';
import { refuseProjectCode } from './project-code.ts';

const PROVIDER = 'openai-compatible';
const SETTINGS = '.cline/data/settings';

/** Cline runs what it finds in these, in a project as in its home. An agent there may use tools unasked. */
const CODE_FOLDERS = ['.agents/plugins', '.cline/agents', '.cline/hooks', '.cline/plugins'];
const HOME_CODE_FOLDERS = [...CODE_FOLDERS, 'Documents/Cline'];

export const CLINE: BuiltInAcpEntry = {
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
    CLINE_MODEL: '{{model}}',
    CLINE_NO_AUTO_UPDATE: '1',
    // Otherwise it starts a daemon that outlives it.
    CLINE_SESSION_BACKEND_MODE: 'local',
    CLINE_TELEMETRY_DISABLED: '1',
  },
  files: {
    '.cline/rules/instructions.md': '{{instructions}}',
    [`${SETTINGS}/cline_mcp_settings.json`]: { mcpServers: {} },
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
  dialect: CLINE_DIALECT,
  readOnly: HOME_CODE_FOLDERS,
  login: {
    args: ['auth', 'cline'],
    env: { CLINE_NO_AUTO_UPDATE: '1' },
    files: [`${SETTINGS}/providers.json`],
  },
  relocation: { files: ['.cline/data/sessions/*/*.json'], database: '.cline/data/db/sessions.db' },
  capabilities: {
    'conversation.continuity': 'native',
    // It goes on without a server that it cannot reach, and tells nobody.
    'extension.mcp': 'unsupported',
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
  const skills = config.skills?.map((skill) => introduction(skill, host.home)) ?? [];
  await host.writeFile('.cline/rules/skills.md', skills.join('\n\n'));
  return { env: hasEndpoint(options) ? { CLINE_PROVIDER: PROVIDER } : {} };
}

/** Cline tells the model a skill's name alone: neither what it is for nor where its files are. */
function introduction({ name, files = [] }: Skill, home: string): string {
  const file = files.find(({ path }) => path === 'SKILL.md') ?? { content: '' };
  const text = 'content' in file ? file.content : Buffer.from(file.data, 'base64').toString();
  const frontMatter = text.split(/^\uFEFF?---[ \t]*\r?$/m, 2)[1] ?? '';
  return `The skill in ${home}/${CLINE_SKILLS.folder}/${name} is this:\n${frontMatter.trim()}`;
}
