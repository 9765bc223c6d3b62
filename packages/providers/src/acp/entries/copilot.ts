import { access } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { commandOf, type HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { COPILOT_SKILLS, copilotDialect } from './copilot-dialect.ts';
import { HOOK_FOLDER, writeViewHook } from './copilot-hook.ts';
import { refuseProjectCode } from './project-code.ts';

const VERSION = '1.0.102';

/** The others never ask, or start subagents. So it reads and searches through its shell. */
const TOOLS = ['apply_patch', 'bash', 'create', 'edit', 'list_bash', 'read_bash', 'stop_bash'];
const SKILL_TOOLS = ['skill', 'view'];

const PROJECT_CODE = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
  '.github/hooks',
];

export const COPILOT: BuiltInAcpEntry = {
  id: 'copilot',
  name: 'GitHub Copilot CLI',
  command: 'copilot',
  // `--version` would unpack the whole program first.
  versionArgs: ['--binary-version'],
  release: {
    npmPackage: '@github/copilot',
    version: VERSION,
    executables: ['@github/copilot-*/copilot'],
    unpackEnv: { COPILOT_SEA_EXTRACT_ONLY: '1', COPILOT_PKG_CACHE_HOME: '.' },
  },
  modelApis: ['openai-chat'],
  args: [
    '--acp',
    '--no-auto-update',
    '--no-ask-user',
    '--no-remote-export',
    '--disable-builtin-mcps',
    '--disable-client-telemetry',
  ],
  env: {
    COPILOT_HOME: '{{home}}/.copilot',
    COPILOT_MODEL: '{{model}}',
    COPILOT_PROVIDER_API_KEY: '{{apiKey}}',
    COPILOT_PROVIDER_BASE_URL: '{{baseUrl}}',
  },
  files: {
    '.copilot/copilot-instructions.md': '{{instructions}}',
    // These two would hold the folders that it trusts and the calls that it need not ask about.
    '.copilot/config.json': {},
    '.copilot/permissions-config.json': {},
    '.copilot/mcp-config.json': { mcpServers: {} },
    '.copilot/settings.json': {
      disabledSkills: ['customize-cloud-agent', 'discover-resources', 'github-pr-media'],
      ide: { autoConnect: false },
    },
  },
  skills: COPILOT_SKILLS,
  mcpInSession: false,
  readOnly: [HOOK_FOLDER],
  login: { args: ['login'], env: { COPILOT_AUTO_UPDATE: 'false' }, files: ['.copilot/config.json'] },
  relocation: {},
  capabilities: {
    'conversation.continuity': 'native',
    // It would run, unasked, each tool that a server calls read-only.
    'extension.mcp': 'unsupported',
    'input.image': 'native',
    // Hooks and plugins in the workspace are looked for only when its process starts.
    'policy.enforce': 'degraded',
    'usage.tokens': 'native',
  },
  prepare,
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  await refuseProjectCode('GitHub Copilot CLI', host.workspace, PROJECT_CODE);
  await writeViewHook(host);
  const tools = config.skills?.length ? [...TOOLS, ...SKILL_TOOLS] : TOOLS;
  const unpacked = await unpackedCopy(await commandOf(options, COPILOT));
  return {
    args: [`--available-tools=${tools.join(',')}`],
    env: {
      ...(hasEndpoint(options) && {
        COPILOT_OFFLINE: 'true',
        // Copilot has no default of its own for an endpoint.
        COPILOT_MODEL: config.model ?? DEFAULT_CHAT_MODEL,
      }),
      ...(unpacked && { COPILOT_CLI_DIST_DIR: unpacked }),
    },
    dialect: copilotDialect(),
  };
}

/** Without a copy beside the program, it unpacks 235 MB into each home. */
async function unpackedCopy(program: string): Promise<string | undefined> {
  if (!isAbsolute(program)) return undefined;
  const folder = join(dirname(program), 'pkg', `${process.platform}-${process.arch}`, VERSION);
  return access(join(folder, '.extraction-complete')).then(
    () => folder,
    () => undefined,
  );
}
