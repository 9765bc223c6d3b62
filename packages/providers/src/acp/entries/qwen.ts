import type { SessionContext } from '@harness-runtime/core';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { preloadOptions } from './preload.ts';
import { QWEN_DIALECT } from './qwen-dialect.ts';
import { QWEN_PATCHES } from './qwen-patches.ts';

const SYSTEM_FOLDER = '.qwen/system';

const TOOLS = {
  edit: 'edit',
  glob: 'read',
  grep_search: 'read',
  read_file: 'read',
  run_shell_command: 'execute',
  web_fetch: 'fetch',
  write_file: 'edit',
} as const;

/** The list of core tools does not cover these. */
const DISABLED_TOOLS = [
  'agent',
  'artifact',
  'ask_user_question',
  'create_sub_session',
  'enter_plan_mode',
  'enter_worktree',
  'exit_plan_mode',
  'exit_worktree',
  'get_goal',
  'list_agents',
  'propose_goal',
  'read_mcp_resource',
  'record_artifact',
  'record_source',
  'report_findings',
  'send_message',
  'task_stop',
  'tool_call',
  'tool_search',
  'update_goal',
  'zoom_image',
];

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
  skills: { disabledLevels: ['project', 'extension', 'bundled'] },
  disableAllHooks: true,
  // The default format would replace each `@word` in the instructions.
  context: { importFormat: 'flat' },
  // Only the retries that it reports are left. Without `modalities`, it replaces an image with a sentence.
  model: { generationConfig: { maxRetries: 0, modalities: { image: true } } },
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
  args: ['--acp', '--auth-type=openai', '--approval-mode=default', '--model={{model}}'],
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
    [`${SYSTEM_FOLDER}/settings.json`]: SETTINGS,
    [`${SYSTEM_FOLDER}/trust.json`]: { '{{workspace}}': 'DO_NOT_TRUST' },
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
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'input.image': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
  },
  dialect: QWEN_DIALECT,
  prepare,
};

async function prepare({ host, config }: SessionContext, { env }: HarnessOptions): Promise<AcpSetup> {
  const notes = await readWorkspaceNotes(host, ['QWEN.md', 'AGENTS.md']);
  await host.writeFile('.qwen/QWEN.md', [config.instructions, notes].filter(Boolean).join('\n\n'));
  // Qwen would load whatever an earlier command left in these.
  await Promise.all(['.agents/skills', '.qwen/extensions'].map((folder) => host.writeFolder(folder, [])));
  const preload = `${SYSTEM_FOLDER}/preload.mjs`;
  return { env: { NODE_OPTIONS: await preloadOptions(host, preload, QWEN_PATCHES, env?.NODE_OPTIONS) } };
}
