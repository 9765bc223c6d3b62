import type { SessionContext } from '@harness-runtime/core';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { GOOSE_SKILLS, gooseDialect } from './goose-dialect.ts';
import { refuseProjectCode } from './project-code.ts';

const PLUGIN_FOLDER = '.goose/.agents/plugins';

/** Each is on unless it is named. Some start subagents, which never ask. */
const UNUSED_EXTENSIONS = ['analyze', 'apps', 'extensionmanager', 'scheduler', 'summon', 'todo', 'tom'];

const EXTENSIONS = {
  ...Object.fromEntries(UNUSED_EXTENSIONS.map((name) => [name, { type: 'platform', name, enabled: false }])),
  developer: {
    type: 'platform',
    name: 'developer',
    enabled: true,
    available_tools: ['edit', 'shell', 'tree', 'write'],
  },
  skills: { type: 'platform', name: 'skills', enabled: true },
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
  args: ['acp'],
  env: {
    GOOSE_PATH_ROOT: '{{home}}/.goose',
    GOOSE_PROVIDER: 'openai',
    GOOSE_MODEL: '{{model}}',
    OPENAI_BASE_URL: '{{baseUrl}}',
    OPENAI_API_KEY: '{{apiKey}}',
    GOOSE_MODE: 'approve',
    GOOSE_DISABLE_KEYRING: '1',
    GOOSE_DISABLE_SESSION_NAMING: 'true',
    GOOSE_TELEMETRY_OFF: '1',
  },
  files: {
    '.goose/config/.goosehints': '{{instructions}}',
    '.goose/config/config.yaml': { extensions: EXTENSIONS },
    '.goose/config/permission.yaml': {},
  },
  // A loaded session comes back with the mode and the model that it had.
  afterOpen: [
    { method: 'session/set_mode', params: { modeId: 'approve' } },
    { method: 'session/set_config_option', params: { configId: 'model', value: '{{model}}' } },
  ],
  skills: GOOSE_SKILLS,
  mcpTransports: ['stdio', 'http'],
  asksAlways: true,
  readOnly: [PLUGIN_FOLDER],
  relocation: {},
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'input.image': 'native',
    // Plugins in the workspace are looked for only when its process starts.
    'policy.enforce': 'degraded',
    'usage.tokens': 'native',
  },
  prepare,
};

async function prepare({ host, config }: SessionContext): Promise<AcpSetup> {
  await refuseProjectCode('Goose', host.workspace, ['.agents/plugins']);
  await host.writeFolder(PLUGIN_FOLDER, []);
  return { dialect: gooseDialect(config.mcpServers ?? {}) };
}
