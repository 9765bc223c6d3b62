import { dirname, join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { stringify } from 'smol-toml';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { followMove } from '../shared/moved-home.ts';
import { skillTree } from '../shared/skill-folders.ts';
import { VENDORS } from '../shared/vendors.ts';
import { readWorkspaceNotes } from '../shared/workspace-notes.ts';
import { writeGate } from './gate.ts';
import { gatedTools } from './gated-calls.ts';
import { noProjectCode, readProjectCode } from './project.ts';
import { guardHooks } from './project-hooks.ts';
import { forbiddingRules } from './rules.ts';

export const MODEL_PROVIDER = 'endpoint';
export const CONFIG_FILE = '.codex/config.toml';
export const SKILLS_FOLDER = '.codex/skills';
/** A rule here could let commands run without asking. */
export const RULES_FOLDER = '.codex/rules';
/** A subagent's file here could change how that subagent asks. */
export const SUBAGENTS_FOLDER = '.codex/agents';
const INDEX_FOLDER = '.codex/index';
const NOTE_FILES = ['AGENTS.override.md', 'AGENTS.md'];

/** Each of these acts with no approval request, through an account or a desktop that a session does not have. */
const UNGOVERNED_FEATURES = [
  'apps',
  'browser_use',
  'computer_use',
  'image_generation',
  'plugins',
  'skill_mcp_dependency_install',
  'tool_suggest',
];

/** Replaces Codex's configuration, instructions and skills, whatever an earlier session left there. */
export async function writeConfig(
  {
    host,
    config: { skills = [], mcpServers = {}, toolServer, trustWorkspace, unrestricted = [] },
  }: SessionContext,
  { endpoint }: HarnessOptions,
  signedIn: boolean,
  catalogue: string | undefined,
): Promise<{ codexHome: string; hasServers: boolean; problems: string[]; projectModel: unknown }> {
  const [project, notes, rules] = await Promise.all([
    trustWorkspace ? readProjectCode(host) : noProjectCode(),
    readWorkspaceNotes(host, NOTE_FILES),
    forbiddingRules(host),
  ]);
  const servers = Object.entries(project.servers).filter(([name]) => !Object.hasOwn(mcpServers, name));
  const hasServers = servers.length + Object.keys(mcpServers).length > 0;
  const roles = [...project.subagents.values()].map((role, index) => ({
    path: `${index}.toml`,
    content: stringify(role),
  }));
  const [gate] = await Promise.all([
    writeGate(host, gatedTools(hasServers)),
    host.writeFile('.codex/AGENTS.md', notes ?? ''),
    host.writeFile(`${RULES_FOLDER}/project.rules`, rules),
    host.writeFolder(SKILLS_FOLDER, skillTree(skills)),
    host.writeFolder(SUBAGENTS_FOLDER, roles),
    // The index names each history by its absolute path. Codex makes a new one from the histories themselves.
    followMove(host, () => host.writeFolder(INDEX_FOLDER, [])),
  ]);
  const guarded = await guardHooks(host, project.hooks.PreToolUse ?? [], gate.matcher);
  const config = {
    model_reasoning_summary: 'auto',
    ...(endpoint?.limits && { model_context_window: endpoint.limits.contextWindow }),
    ...(catalogue && { model_catalog_json: catalogue }),
    ...project.settings,
    sqlite_home: join(host.home, INDEX_FOLDER),
    model_provider: MODEL_PROVIDER,
    model_providers: {
      [MODEL_PROVIDER]: {
        name: MODEL_PROVIDER,
        // Codex knows the address for each kind of sign-in.
        ...(signedIn
          ? { requires_openai_auth: true }
          : { base_url: endpoint?.baseUrl ?? VENDORS.openai.baseUrl }),
        wire_api: 'responses',
        supports_standalone_web_search: true,
      },
    },
    sandbox_mode: 'danger-full-access',
    // A login shell would run profile files, which are no part of the approved command.
    allow_login_shell: false,
    // GIT_DIR is set to hide the repository from Codex itself, and not from an approved command.
    shell_environment_policy: { exclude: ['GIT_DIR'], set: project.variables },
    // A repository around the workspace counts only when the host says that it is the project.
    project_root_markers: host.repositoryRoot ? ['.git'] : [],
    // Codex's own reading follows a link to any file and no import, so the instructions come through its home.
    project_doc_max_bytes: 0,
    tools: { update_plan: { enabled: true } },
    features: {
      ...Object.fromEntries(UNGOVERNED_FEATURES.map((name) => [name, false])),
      // With a terminal, `write_stdin` can type further commands into an approved shell.
      unified_exec_tty: unrestricted.includes('execute'),
      // Otherwise the vendor would search inside the model call, where no policy can judge it.
      standalone_web_search: true,
      default_mode_request_user_input: true,
      // Added input would cut the model call short, with its tokens unreported, and leave a waiting call behind.
      instant_interrupt: false,
      // A script gives way after 30 seconds, and the model would have to poll for the application's answer.
      ...(toolServer && { code_mode: { direct_only_tool_namespaces: [`mcp__${toolServer}`] } }),
      // A goal starts turns that nobody asked for.
      goals: false,
      omit_skill_descriptions: false,
      shell_snapshot: false,
      // An endpoint that is gone would be tried without end.
      unbounded_connection_retries: false,
    },
    agents: project.described,
    mcp_servers: Object.fromEntries(servers),
    hooks: { ...project.hooks, PreToolUse: [gate, ...guarded] },
    analytics: { enabled: false },
    feedback: { enabled: false },
    check_for_update_on_startup: false,
    suppress_unstable_features_warning: true,
  };
  const codexHome = dirname(await host.writeFile(CONFIG_FILE, stringify(config)));
  return { codexHome, hasServers, problems: project.problems, projectModel: project.settings.model };
}
