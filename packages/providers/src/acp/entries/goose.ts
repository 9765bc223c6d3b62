import type { SessionContext } from '@harness-runtime/core';
import { withoutOmissions } from '../../shared/omissions.ts';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import { describeSkills, workspaceSkills } from '../../shared/workspace-skills.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { GOOSE_SKILLS, gooseDialect } from './goose-dialect.ts';
import { findPlugins, PROJECT_PLUGINS, refuseNewPlugins } from './goose-plugins.ts';
import { paragraphs } from './project-files.ts';

const PLUGIN_FOLDER = '.goose/.agents/plugins';
const PROJECT_SKILLS = ['.agents/skills', '.goose/skills', '.claude/skills'];

/** Goose reads instructions from files of this name alone, since its own loading follows a link to any file. */
const NOTES_FILE = 'harness-runtime-instructions.md';

/** Each is on unless it is named. The subagents of `summon` never ask. */
const UNUSED_EXTENSIONS = ['apps', 'scheduler', 'summon'];

const EXTENSIONS = {
  ...Object.fromEntries(UNUSED_EXTENSIONS.map((name) => [name, { type: 'platform', name, enabled: false }])),
  // Its other tools would let the model turn `summon` on.
  extensionmanager: {
    type: 'platform',
    name: 'Extension Manager',
    enabled: true,
    available_tools: ['list_resources', 'read_resource'],
  },
};

export const GOOSE: BuiltInAcpEntry = {
  id: 'goose',
  name: 'Goose',
  command: 'goose',
  versionArgs: ['--version'],
  release: {
    npmPackage: `@aaif/goose-binary-${process.platform}-${process.arch}`,
    version: '1.52.0',
    executables: ['@aaif/goose-binary-*/bin/goose'],
  },
  modelApis: ['openai-chat'],
  model: DEFAULT_CHAT_MODEL,
  defaultEffort: 'off',
  settings: { instructions: true },
  args: ['acp'],
  env: {
    CONTEXT_FILE_NAMES: JSON.stringify([NOTES_FILE]),
    GOOSE_PATH_ROOT: '{{home}}/.goose',
    GOOSE_PROVIDER: 'openai',
    GOOSE_MODEL: '{{model}}',
    GOOSE_CONTEXT_LIMIT: '{{contextWindow}}',
    GOOSE_MAX_TOKENS: '{{maxOutputTokens}}',
    // Given one URL, it would choose the API by the model's name, whatever the endpoint speaks.
    OPENAI_HOST: '{{baseUrl}}',
    OPENAI_BASE_PATH: 'chat/completions',
    OPENAI_API_KEY: '{{apiKey}}',
    GOOSE_MODE: 'approve',
    GOOSE_DISABLE_KEYRING: '1',
    GOOSE_DISABLE_SESSION_NAMING: 'true',
    GOOSE_TELEMETRY_OFF: '1',
  },
  files: { '.goose/config/permission.yaml': {} },
  // A loaded session comes back with the mode, the model and the effort that it had.
  afterOpen: [
    { method: 'session/set_mode', params: { modeId: 'approve' } },
    { method: 'session/set_config_option', params: { configId: 'model', value: '{{model}}' } },
    { method: 'session/set_config_option', params: { configId: 'thinking_effort', value: '{{effort}}' } },
  ],
  skills: GOOSE_SKILLS,
  mcpTransports: ['stdio', 'http'],
  asksAlways: true,
  readOnly: [PLUGIN_FOLDER, '.goose/config'],
  workspaceCode: [PROJECT_PLUGINS],
  relocation: {},
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'input.image': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
    'workspace.trust': 'native',
  },
  prepare,
};

async function prepare({ host, config }: SessionContext): Promise<AcpSetup> {
  const notes = await readWorkspaceNotes(host, [['.goosehints', 'AGENTS.md']]);
  // By itself, it looks for skills no higher than the workspace.
  const skills = await workspaceSkills(withoutOmissions(host), PROJECT_SKILLS);
  const higher = describeSkills(skills.filter(({ folder }) => !folder.startsWith(`${host.workspace}/`)));
  // Goose turns on each plugin whose path its config does not list.
  const disabled = config.trustWorkspace ? undefined : await findPlugins(host);
  const plugins = Object.fromEntries((disabled ?? []).map((path) => [path, { enabled: false }]));
  await Promise.all([
    host.writeFile(`.goose/config/${NOTES_FILE}`, paragraphs(config.instructions, notes, higher)),
    host.writeFile('.goose/config/config.yaml', JSON.stringify({ extensions: EXTENSIONS, plugins })),
    host.writeFolder(PLUGIN_FOLDER, []),
  ]);
  return {
    dialect: {
      ...gooseDialect(config.mcpServers ?? {}),
      ...(disabled && { beforeTurn: refuseNewPlugins(host, disabled) }),
    },
  };
}
