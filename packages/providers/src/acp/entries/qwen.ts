import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { PRELOADED_OPTION } from '../../injected/shared/preloaded-option.mjs';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { projectSettings, writePreload } from '../../shared/preload.ts';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { commandsIn, escapeAllBut, foldersInProject, paragraphs } from './project-files.ts';
import { QWEN_DIALECT } from './qwen-dialect.ts';

const SYSTEM_FOLDER = '.qwen/system';

const TOOLS = {
  edit: 'edit',
  glob: 'read',
  grep_search: 'read',
  notebook_edit: 'edit',
  read_file: 'read',
  run_shell_command: 'execute',
  web_fetch: 'fetch',
  write_file: 'edit',
  zoom_image: 'read',
} as const;

/** The list of core tools does not cover these. */
const DISABLED_TOOLS = [
  'artifact',
  'create_sub_session',
  'enter_plan_mode',
  'enter_worktree',
  'exit_plan_mode',
  'exit_worktree',
  'get_goal',
  'propose_goal',
  'record_artifact',
  'record_source',
  'report_findings',
  'send_message',
  'tool_call',
  'tool_search',
  'update_goal',
];

/** Those of its own skills that drive a tool which is off. */
const DISABLED_SKILLS = ['goal-draft', 'loop', 'workflow-authoring', 'workflow-creator'];

const SETTINGS = {
  $version: 4,
  // An untrusted workspace's settings, hooks, extensions and .env are not loaded.
  security: { folderTrust: { enabled: true } },
  permissions: { ask: [...Object.keys(TOOLS), 'skill', 'mcp__*'] },
  tools: {
    core: [...Object.keys(TOOLS), 'todo_write'],
    disabled: DISABLED_TOOLS,
    shell: { enableInteractiveShell: false },
    todoWrite: { enabled: true },
  },
  // The default format would replace each `@word` in the instructions.
  context: { importFormat: 'flat' },
  // Without `modalities`, it replaces an image with a sentence.
  model: { generationConfig: { modalities: { image: true } } },
  // With `gitCoAuthor`, it would add to a command after the approval.
  general: { enableAutoUpdate: false, gitCoAuthor: { commit: false, pr: false } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  // Each of these calls the model again after a turn.
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
  ui: { enableFollowupSuggestions: false },
};

export const QWEN: BuiltInAcpEntry = {
  id: 'qwen',
  name: 'Qwen Code',
  command: 'qwen',
  versionArgs: ['--version'],
  // Its launcher would add a process, and prefer any update that it finds under the home.
  release: {
    npmPackage: '@qwen-code/qwen-code',
    version: '0.24.4',
    executables: ['@qwen-code/qwen-code/cli.js'],
  },
  modelApis: ['openai-chat'],
  model: DEFAULT_CHAT_MODEL,
  settings: { instructions: true },
  args: ['--acp', PRELOADED_OPTION, '--auth-type=openai', '--approval-mode=default', '--model={{model}}'],
  env: {
    OPENAI_API_KEY: '{{apiKey}}',
    OPENAI_BASE_URL: '{{baseUrl}}',
    QWEN_HOME: '{{home}}/.qwen',
    QWEN_CODE_SYSTEM_SETTINGS_PATH: `{{home}}/${SYSTEM_FOLDER}/settings.json`,
    QWEN_CODE_TRUSTED_FOLDERS_PATH: `{{home}}/${SYSTEM_FOLDER}/trust.json`,
    QWEN_CODE_DISABLE_CRON: '1',
    QWEN_CODE_DISABLE_PRECONNECT: '1',
    QWEN_CODE_DISABLE_WORKFLOWS: '1',
    QWEN_CODE_NO_RELAUNCH: 'true',
    QWEN_DISABLE_AUTO_TITLE: '1',
  },
  files: {
    '.qwen/settings.json': { $version: SETTINGS.$version },
    '.qwen/.env': '',
  },
  skills: { folder: '.qwen/skills', tool: 'skill' },
  tools: TOOLS,
  asksAlways: true,
  readOnly: [SYSTEM_FOLDER],
  relocation: {
    files: ['.qwen/projects/*/chats/*.jsonl'],
    folder: (workspace) => `.qwen/projects/${workspace.replace(/[^a-zA-Z0-9]/g, '-')}`,
  },
  workspaceCode: [
    '.mcp.json',
    '.qwen/agents',
    '.qwen/commands',
    { path: '.qwen/settings.json', when: /"(hooks|mcpServers)"/ },
  ],
  capabilities: {
    'action.input': 'native',
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.subagents': 'native',
    'input.image': 'native',
    'model.effort': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
    'workspace.trust': 'native',
  },
  dialect: QWEN_DIALECT,
  prepare,
};

async function prepare(context: SessionContext, { env, endpoint }: HarnessOptions): Promise<AcpSetup> {
  const { host, config } = context;
  const isTrusted = config.trustWorkspace === true;
  const notes = await readWorkspaceNotes(host, [['QWEN.md', 'AGENTS.md']], ['.qwen/rules']);
  const skills = {
    disabledLevels: ['extension'],
    disabled: DISABLED_SKILLS,
    // By itself, it looks no higher than the workspace.
    directories: await foldersInProject(host, ['.qwen/skills', '.agents/skills']),
  };
  const trust = { [host.workspace]: isTrusted ? 'TRUST_FOLDER' : 'DO_NOT_TRUST' };
  await Promise.all([
    host.writeFile('.qwen/QWEN.md', paragraphs(config.instructions, notes)),
    host.writeFile(
      `${SYSTEM_FOLDER}/settings.json`,
      JSON.stringify({
        ...SETTINGS,
        model: {
          generationConfig: {
            ...SETTINGS.model.generationConfig,
            contextWindowSize: endpoint?.limits?.contextWindow,
          },
          reasoningEffort: config.effort,
        },
        skills,
        disableAllHooks: !isTrusted,
      }),
    ),
    host.writeFile(`${SYSTEM_FOLDER}/trust.json`, JSON.stringify(trust)),
    // Qwen would load whatever an earlier command left in these.
    ...['.agents/skills', '.qwen/commands', '.qwen/extensions'].map((folder) => host.writeFolder(folder, [])),
  ]);
  const commands = isTrusted ? await commandsIn(host, join(host.workspace, '.qwen/commands')) : [];
  const preload = await writePreload(host, {
    harness: 'qwen',
    target: `${SYSTEM_FOLDER}/preload`,
    settings: projectSettings(context),
    nodeOptions: env?.NODE_OPTIONS,
  });
  return {
    env: { NODE_OPTIONS: preload },
    dialect: { escapePrompt: escapeAllBut(commands) },
  };
}
