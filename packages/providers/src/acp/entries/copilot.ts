import { access } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { commandOf, type HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import type { AcpEntry, AcpSetup } from '../entry.ts';
import { COPILOT_SKILLS, copilotDialect } from './copilot-dialect.ts';

const VERSION = '1.0.102';

/** Copilot has no default of its own for an endpoint. */
const DEFAULT_MODEL = 'gpt-4.1';

const UNUSED_TOOLS = ['list_agents', 'read_agent', 'sql', 'task', 'write_agent'];

export const COPILOT: AcpEntry = {
  id: 'copilot',
  name: 'GitHub Copilot CLI',
  command: 'copilot',
  // `--version` would unpack the whole program first.
  versionArgs: ['--binary-version'],
  release: { npmPackage: '@github/copilot', version: VERSION, executables: ['@github/copilot-*/copilot'] },
  modelApis: ['openai-chat'],
  args: [
    '--acp',
    '--no-auto-update',
    '--no-ask-user',
    '--no-remote-export',
    '--disable-builtin-mcps',
    '--disable-client-telemetry',
    '--disallow-temp-dir',
    `--excluded-tools=${UNUSED_TOOLS.join(',')}`,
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
    '.copilot/settings.json': {
      disableAllHooks: true,
      disabledSkills: ['customize-cloud-agent', 'discover-resources', 'github-pr-media'],
      ide: { autoConnect: false },
    },
  },
  skills: COPILOT_SKILLS,
  mcpInSession: false,
  login: { args: ['login'], env: { COPILOT_AUTO_UPDATE: 'false' }, files: ['.copilot/config.json'] },
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'input.image': 'native',
    // It reads and searches the workspace unasked.
    'policy.enforce': 'degraded',
    'usage.tokens': 'native',
  },
  prepare,
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const servers = config.mcpServers ?? {};
  await host.writeFile('.copilot/mcp-config.json', JSON.stringify({ mcpServers: servers }));
  const unpacked = await unpackedCopy(await commandOf(options, COPILOT));
  return {
    env: {
      ...(hasEndpoint(options) && { COPILOT_OFFLINE: 'true', COPILOT_MODEL: config.model ?? DEFAULT_MODEL }),
      ...(unpacked && { COPILOT_CLI_DIST_DIR: unpacked }),
    },
    dialect: copilotDialect(servers),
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
