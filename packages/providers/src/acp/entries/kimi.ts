import type { SessionContext } from '@harness-runtime/core';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import { DEFAULT_CHAT_MODEL, VENDORS } from '../../shared/vendors.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { KIMI_DIALECT } from './kimi-dialect.ts';
import { KIMI_PATCH, PATCHED_OPTION } from './kimi-patch.ts';
import { preloadOptions } from './preload.ts';

const PATCH_FOLDER = '.kimi-code/patch';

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
  args: ['acp', PATCHED_OPTION],
  env: {
    KIMI_CODE_HOME: '{{home}}/.kimi-code',
    KIMI_CODE_BUILTIN_PRODUCT_SKILLS: 'false',
    KIMI_CODE_NO_AUTO_UPDATE: '1',
    KIMI_DISABLE_CRON: '1',
    KIMI_DISABLE_TELEMETRY: '1',
  },
  files: { '.kimi-code/AGENTS.md': '{{instructions}}', '.kimi-code/mcp.json': { mcpServers: {} } },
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
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'input.image': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
  },
  dialect: KIMI_DIALECT,
  prepare,
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { endpoint, env } = options;
  // A skill here would be offered beside the configured ones.
  await host.writeFolder('.agents/skills', []);
  return {
    env: {
      NODE_OPTIONS: await preloadOptions(
        host,
        `${PATCH_FOLDER}/preload.mjs`,
        [KIMI_PATCH],
        env?.NODE_OPTIONS,
      ),
      ...(hasEndpoint(options) && {
        KIMI_MODEL_PROVIDER_TYPE: 'openai',
        KIMI_MODEL_BASE_URL: endpoint?.baseUrl ?? VENDORS['openai-chat'].baseUrl,
        KIMI_MODEL_API_KEY: endpoint?.apiKey || 'none',
        // Kimi has a default of its own only when it is signed in.
        KIMI_MODEL_NAME: config.model ?? DEFAULT_CHAT_MODEL,
      }),
    },
  };
}
