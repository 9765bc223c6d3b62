import type { SessionContext } from '@harness-runtime/core';
import type { Settings } from '../../injected/kimi/types.ts';
import { PRELOADED_OPTION } from '../../injected/shared/preloaded-option.mjs';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import { withoutOmissions } from '../../shared/omissions.ts';
import { projectSettings, writePreload } from '../../shared/preload.ts';
import { DEFAULT_CHAT_MODEL, OPENAI_EFFORTS, VENDORS } from '../../shared/vendors.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import { workspaceSkills } from '../../shared/workspace-skills.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { KIMI_DIALECT } from './kimi-dialect.ts';
import { escapeAllBut, foldersInProject, paragraphs } from './project-files.ts';

const PATCH_FOLDER = '.kimi-code/patch';
const SKILL_FOLDERS = ['.kimi-code/skills', '.agents/skills'];

export const KIMI: BuiltInAcpEntry = {
  id: 'kimi',
  name: 'Kimi Code',
  command: 'kimi',
  versionArgs: ['--version'],
  release: {
    npmPackage: '@moonshot-ai/kimi-code',
    version: '2.1.0',
    executables: ['@moonshot-ai/kimi-code/dist/main.mjs'],
  },
  modelApis: ['openai-chat'],
  settings: { instructions: true },
  args: ['acp', PRELOADED_OPTION],
  env: {
    KIMI_CODE_HOME: '{{home}}/.kimi-code',
    KIMI_CODE_BUILTIN_PRODUCT_SKILLS: 'false',
    KIMI_CODE_NO_AUTO_UPDATE: '1',
    KIMI_DISABLE_CRON: '1',
    KIMI_DISABLE_TELEMETRY: '1',
    KIMI_MODEL_THINKING_EFFORT: '{{effort}}',
    KIMI_MODEL_MAX_CONTEXT_SIZE: '{{contextWindow}}',
    KIMI_MODEL_MAX_OUTPUT_SIZE: '{{maxOutputTokens}}',
  },
  files: { '.kimi-code/mcp.json': { mcpServers: {} } },
  afterOpen: [{ method: 'session/set_config_option', params: { configId: 'model', value: '{{model}}' } }],
  skills: { folder: '.kimi-code/skills', tool: 'Skill' },
  tools: {
    Bash: 'execute',
    Edit: 'edit',
    FetchURL: 'fetch',
    Glob: 'read',
    Grep: 'read',
    Read: 'read',
    ReadMediaFile: 'read',
    Write: 'edit',
  },
  asksAlways: true,
  readOnly: [PATCH_FOLDER],
  login: {
    args: ['login'],
    env: { KIMI_CODE_HOME: '{{home}}/.kimi-code' },
    // The sign-in writes its provider and models into the config.
    files: ['.kimi-code/credentials/kimi-code.json', '.kimi-code/config.toml'],
  },
  relocation: {
    files: ['.kimi-code/{workspaces.json,session_index.jsonl}', '.kimi-code/sessions/*/*/state.json'],
  },
  workspaceCode: ['.agents/agents', '.kimi-code/agents', '.kimi-code/mcp.json', '.mcp.json'],
  capabilities: {
    'action.input': 'native',
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.subagents': 'native',
    'input.image': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
    'workspace.trust': 'native',
  },
  dialect: KIMI_DIALECT,
  prepare,
};

async function prepare(context: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { host, config } = context;
  const { endpoint, env } = options;
  const notes = await readWorkspaceNotes(host, [['.kimi-code/AGENTS.md', 'AGENTS.md', 'agents.md']]);
  await host.writeFile('.kimi-code/AGENTS.md', paragraphs(config.instructions, notes));
  // A skill here would be offered beside the configured ones.
  await host.writeFolder('.agents/skills', []);
  const preload = await writePreload<Settings>(host, {
    harness: 'kimi',
    target: PATCH_FOLDER,
    settings: { ...projectSettings(context), skillFolders: await foldersInProject(host, SKILL_FOLDERS) },
    nodeOptions: env?.NODE_OPTIONS,
  });
  const commands = config.trustWorkspace ? await workspaceSkills(withoutOmissions(host), SKILL_FOLDERS) : [];
  return {
    dialect: { escapePrompt: escapeAllBut(commands.map(({ name }) => `skill:${name}`)) },
    env: {
      NODE_OPTIONS: preload,
      ...(hasEndpoint(options) && {
        ...(config.effort && { KIMI_MODEL_THINKING_EFFORT: OPENAI_EFFORTS[config.effort] }),
        KIMI_MODEL_PROVIDER_TYPE: 'openai',
        KIMI_MODEL_BASE_URL: endpoint?.baseUrl ?? VENDORS['openai-chat'].baseUrl,
        KIMI_MODEL_API_KEY: endpoint?.apiKey || 'none',
        // Kimi has a default of its own only when it is signed in.
        KIMI_MODEL_NAME: config.model ?? DEFAULT_CHAT_MODEL,
      }),
    },
  };
}
