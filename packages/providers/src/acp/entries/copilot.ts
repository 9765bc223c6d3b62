import { access } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { SessionContext, SessionHost } from '@harness-runtime/core';
import { commandOf, type HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import type { McpServers } from '../../shared/mcp-secrets.ts';
import { withoutOmissions } from '../../shared/omissions.ts';
import { skillTree } from '../../shared/skill-folders.ts';
import { DEFAULT_CHAT_MODEL, OPENAI_EFFORTS } from '../../shared/vendors.ts';
import { findWorkspaceCode } from '../../shared/workspace-code.ts';
import { projectFolders } from '../../shared/workspace-files.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import { describeSkills, workspaceSkills } from '../../shared/workspace-skills.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { COPILOT_SKILLS, copilotDialect } from './copilot-dialect.ts';
import { HOOK_FOLDER, writeHook } from './copilot-hook.ts';
import { importApprover } from './copilot-imports.ts';
import { PROJECT_AGENTS, PROJECT_CODE, refuseUnsafeProject } from './copilot-project.ts';
import { MAX_DESCRIPTION, withShortDescriptions } from './copilot-skills.ts';
import { commandsIn, escapeAllBut, foldersInProject, paragraphs, withoutFiles } from './project-files.ts';

const VERSION = '1.0.102';

const DOLLAR_VARIABLE = 'HARNESS_DOLLAR_SIGN';
const NOTES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];

/** They drive subagents in the background, which would outlive their turn. */
const EXCLUDED_TOOLS = ['list_agents', 'read_agent', 'write_agent'];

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
  efforts: OPENAI_EFFORTS,
  defaultEffort: 'medium',
  settings: { instructions: true },
  args: [
    '--acp',
    '--no-auto-update',
    '--no-ask-user',
    '--no-remote-export',
    '--disable-builtin-mcps',
    '--disable-client-telemetry',
    // A loaded session would keep the model that it had.
    '--model={{model}}',
    '--reasoning-effort={{effort}}',
  ],
  env: {
    COPILOT_HOME: '{{home}}/.copilot',
    COPILOT_MODEL: '{{model}}',
    COPILOT_PROVIDER_API_KEY: '{{apiKey}}',
    COPILOT_PROVIDER_BASE_URL: '{{baseUrl}}',
    COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '{{maxOutputTokens}}',
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '{{contextWindow}}',
    [DOLLAR_VARIABLE]: '$',
  },
  files: {
    // This would hold the calls that it need not ask about.
    '.copilot/permissions-config.json': {},
    '.copilot/settings.json': { ide: { autoConnect: false } },
  },
  skills: COPILOT_SKILLS,
  mcpInSession: false,
  asksAlways: true,
  readOnly: [HOOK_FOLDER],
  login: { args: ['login'], env: { COPILOT_AUTO_UPDATE: 'false' }, files: ['.copilot/config.json'] },
  workspaceCode: [...PROJECT_CODE, ...PROJECT_AGENTS],
  relocation: {},
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.subagents': 'native',
    'input.image': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
    'workspace.trust': 'native',
  },
  prepare,
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { trustWorkspace, mcpServers = {} } = config;
  await refuseUnsafeProject(host.workspace, trustWorkspace === true);
  const trustedFolders = trustWorkspace ? projectFolders(host) : [];
  await Promise.all([
    writeHook(host),
    host.writeFolder(COPILOT_SKILLS.folder, skillTree(withShortDescriptions(config.skills ?? []))),
    host.writeFile(
      '.copilot/copilot-instructions.md',
      paragraphs(config.instructions, await nestedNotes(host), await droppedSkills(host)),
    ),
    host.writeFolder('.copilot/agents', []),
    host.writeFile('.copilot/config.json', JSON.stringify({ trustedFolders })),
    host.writeFile('.copilot/mcp-config.json', serversOf(mcpServers)),
  ]);
  // It cannot be kept from a project's subagents, whose files may name MCP servers, unless it starts none at all.
  const hasUntrustedAgents = !trustWorkspace && (await findWorkspaceCode(host, PROJECT_AGENTS)).length > 0;
  const excluded = hasUntrustedAgents ? [...EXCLUDED_TOOLS, 'task'] : EXCLUDED_TOOLS;
  const folders = trustWorkspace ? await foldersInProject(host, ['.claude/commands']) : [];
  const commands = await Promise.all(folders.map((folder) => commandsIn(host, folder)));
  const unpacked = await unpackedCopy(await commandOf(options, COPILOT));
  const approveImports = importApprover(host);
  return {
    args: [`--excluded-tools=${excluded.join(',')}`],
    env: {
      ...(hasEndpoint(options) && {
        COPILOT_OFFLINE: 'true',
        // Copilot has no default of its own for an endpoint.
        COPILOT_MODEL: config.model ?? DEFAULT_CHAT_MODEL,
      }),
      ...(unpacked && { COPILOT_CLI_DIST_DIR: unpacked }),
    },
    dialect: {
      ...copilotDialect(host, Object.keys(mcpServers)),
      escapePrompt: escapeAllBut(commands.flat()),
      async beforeTurn(turn) {
        // The workspace may have changed since the look above, even while the program was loading.
        await refuseUnsafeProject(host.workspace, trustWorkspace === true);
        await approveImports(turn);
      },
    },
  };
}

/** Copilot starts with the instructions from the repository's root down to the workspace, but none below it. */
function nestedNotes(host: SessionHost): Promise<string | undefined> {
  const read = projectFolders(host).flatMap((folder) => NOTES.map((name) => join(folder, name)));
  return readWorkspaceNotes(
    withoutFiles(host, (path) => read.includes(path)),
    [NOTES],
  );
}

async function droppedSkills(host: SessionHost): Promise<string | undefined> {
  const skills = await workspaceSkills(withoutOmissions(host), [
    '.github/skills',
    '.agents/skills',
    '.claude/skills',
  ]);
  return describeSkills(skills.filter(({ description }) => description.length > MAX_DESCRIPTION));
}

/** Copilot expands variables in these once, and has no escape. So a variable stands for each dollar sign. */
function serversOf(servers: McpServers): string {
  const listed = Object.entries(servers).map(([name, server]) => [name, { ...server, tools: ['*'] }]);
  return JSON.stringify({ mcpServers: Object.fromEntries(listed) }, (_key, value) =>
    typeof value === 'string' ? value.replaceAll('$', () => `\${${DOLLAR_VARIABLE}}`) : value,
  );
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
