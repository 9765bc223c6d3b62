import type { SessionContext, SessionHost } from '@harness-runtime/core';
import { splitSkillFile } from '@harness-runtime/formats/internal';
import type { Skill } from '@harness-runtime/protocol';
import type { Settings } from '../../injected/cline/types.ts';
import { PRELOADED_OPTION } from '../../injected/shared/preloaded-option.mjs';
import { writeInjected } from '../../injected-files.ts';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import { projectSettings } from '../../shared/preload.ts';
import { textOf } from '../../shared/skill-folders.ts';
import { DEFAULT_CHAT_MODEL, OPENAI_EFFORTS } from '../../shared/vendors.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import { describeSkills, workspaceSkills } from '../../shared/workspace-skills.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { CLINE_DIALECT, CLINE_SKILLS } from './cline-dialect.ts';
import { expandWorkflow, readWorkflows } from './cline-workflows.ts';
import { paragraphs, withoutFiles } from './project-files.ts';

const PROVIDER = 'openai-compatible';
const PRELOAD_FOLDER = '.cline/preload';
const SETTINGS = '.cline/data/settings';

/** Cline runs what it finds in these. An agent there may use tools unasked. */
const HOME_CODE_FOLDERS = [
  '.agents/plugins',
  '.cline/agents',
  '.cline/hooks',
  '.cline/plugins',
  'Documents/Cline',
];
const PROJECT_CODE = ['.cline/hooks', '.cline/plugins', '.clinerules/hooks'];
const PROJECT_COMMANDS = ['.cline/workflows', '.clinerules/workflows'];
const PROJECT_RULES = ['.clinerules', '.cline/rules'];
const NOT_RULES = /\/\.clinerules\/(hooks|skills|workflows)\//;
const PROJECT_SKILLS = ['.clinerules/skills', '.cline/skills', '.claude/skills', '.agents/skills'];

export const CLINE: BuiltInAcpEntry = {
  id: 'cline',
  name: 'Cline',
  command: 'cline',
  versionArgs: ['--version'],
  release: { npmPackage: 'cline', version: '3.0.76', executables: ['@cline/cli-*/bin/cline'] },
  modelApis: ['openai-chat'],
  model: DEFAULT_CHAT_MODEL,
  efforts: OPENAI_EFFORTS,
  args: ['--acp', PRELOADED_OPTION, '--thinking={{effort}}'],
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
      providers: {
        [PROVIDER]: {
          models: {
            '{{model}}': {
              name: '{{model}}',
              contextWindow: '{{contextWindow}}',
              maxTokens: '{{maxOutputTokens}}',
            },
          },
        },
      },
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
  readOnly: [...HOME_CODE_FOLDERS, PRELOAD_FOLDER],
  workspaceCode: [...PROJECT_CODE, ...PROJECT_COMMANDS],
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
    'policy.enforce': 'native',
    'workspace.trust': 'native',
  },
  prepare,
};

async function prepare(context: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { host, config } = context;
  for (const folder of HOME_CODE_FOLDERS) await host.writeFolder(folder, []);
  const skills = config.skills?.map((skill) => introduction(skill, host.home)) ?? [];
  await host.writeFile('.cline/rules/skills.md', skills.join('\n\n'));
  await host.writeFile('.cline/rules/project.md', await projectNotes(host));
  // The provider reads AGENTS.md, with its imports. A project's subagents would use tools unasked, even with trust.
  const hidden = ['AGENTS.md', '.cline/agents', ...(config.trustWorkspace ? [] : PROJECT_CODE)];
  const { quotable } = projectSettings(context);
  const preload = await writeInjected<Settings>(host, PRELOAD_FOLDER, 'cline', { hidden, quotable });
  const workflows = config.trustWorkspace ? await readWorkflows(host, PROJECT_COMMANDS) : new Map();
  return {
    env: {
      // Bun takes quotes only around a whole argument.
      BUN_OPTIONS: `"--preload=${preload}/cline/preload.mjs"`,
      ...(hasEndpoint(options) && { CLINE_PROVIDER: PROVIDER }),
    },
    dialect: { escapePrompt: (prompt) => expandWorkflow(prompt, workflows) },
  };
}

/** Cline finds no rules above the workspace, and does not tell the model what a skill is for. */
async function projectNotes(host: SessionHost): Promise<string> {
  const above = withoutFiles(host, (path) => path.startsWith(`${host.workspace}/`) || NOT_RULES.test(path));
  return paragraphs(
    await readWorkspaceNotes(host, ['AGENTS.md']),
    host.repositoryRoot && (await readWorkspaceNotes(above, ['.clinerules'], PROJECT_RULES)),
    describeSkills(await workspaceSkills(host, PROJECT_SKILLS)),
  );
}

/** Cline tells the model a skill's name alone: neither what it is for nor where its files are. */
function introduction({ name, files = [] }: Skill, home: string): string {
  const file = files.find(({ path }) => path === 'SKILL.md');
  const { frontMatter = '' } = splitSkillFile(file ? textOf(file) : '');
  return `The skill in ${home}/${CLINE_SKILLS.folder}/${name} is this:\n${frontMatter.trim()}`;
}
