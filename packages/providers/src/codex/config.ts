import { dirname, isAbsolute, join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import { stringify } from 'smol-toml';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { followMove } from '../shared/moved-home.ts';
import { skillTree } from '../shared/skill-folders.ts';
import { VENDORS } from '../shared/vendors.ts';
import { RESOURCE_HOOKS } from './mcp-servers.ts';

const MODEL_PROVIDER = 'endpoint';
export const SKILLS_FOLDER = '.codex/skills';
/** A rule here would let commands run without asking. */
export const RULES_FOLDER = '.codex/rules';
const INDEX_FOLDER = '.codex/index';
const PROJECT_DOCS = ['AGENTS.md', 'AGENTS.override.md'];

/** Each of these lets the model or the workspace act with no approval request. */
const UNGOVERNED_FEATURES = [
  'apps',
  'browser_use',
  'computer_use',
  'image_generation',
  'plugins',
  'skill_mcp_dependency_install',
  'tool_suggest',
  'view_image',
  // Without a terminal a command has no input, so `write_stdin` cannot feed an approved shell.
  'unified_exec_tty',
];

/** Replaces Codex's configuration and skills, whatever an earlier session left there. Gives the value for CODEX_HOME. */
export async function writeConfig(
  { host, config: { skills = [], mcpServers = {} } }: SessionContext,
  { endpoint }: HarnessOptions,
  signedIn: boolean,
): Promise<string> {
  const [docs] = await Promise.all([
    Promise.all(PROJECT_DOCS.map((name) => host.locate(name))),
    host.writeFolder(SKILLS_FOLDER, skillTree(skills)),
    // The index names each history by its absolute path. Codex makes a new one from the histories themselves.
    followMove(host, () => host.writeFolder(INDEX_FOLDER, [])),
  ]);
  const hasServers = Object.keys(mcpServers).length > 0;
  const config = {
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
        // Codex announces stream retries alone.
        request_max_retries: 0,
        stream_max_retries: 2,
      },
    },
    model_reasoning_summary: 'auto',
    sandbox_mode: 'danger-full-access',
    // A login shell would run profile files, which are no part of the approved command.
    allow_login_shell: false,
    // GIT_DIR is set to hide the repository from Codex itself, and not from an approved command.
    shell_environment_policy: { exclude: ['GIT_DIR'] },
    // Instructions come from the workspace alone: not from a repository around it, nor through a link.
    project_root_markers: [],
    ...(docs.some((path) => isAbsolute(path)) && { project_doc_max_bytes: 0 }),
    web_search: 'disabled',
    agents: { enabled: false },
    skills: { bundled: { enabled: false } },
    tools: { update_plan: { enabled: true } },
    features: {
      ...Object.fromEntries(UNGOVERNED_FEATURES.map((name) => [name, false])),
      hooks: hasServers,
      default_mode_request_user_input: true,
      // A goal starts turns that nobody asked for.
      goals: false,
      omit_skill_descriptions: false,
      shell_snapshot: false,
      sleep_tool: false,
      unbounded_connection_retries: false,
    },
    ...(hasServers && { hooks: RESOURCE_HOOKS }),
    analytics: { enabled: false },
    feedback: { enabled: false },
    check_for_update_on_startup: false,
    suppress_unstable_features_warning: true,
  };
  return dirname(await host.writeFile('.codex/config.toml', stringify(config)));
}

/**
 * What starting and resuming a thread have in common. The key travels here, over standard input, so that it is
 * in no file and no environment.
 */
export function threadSettings({ endpoint }: HarnessOptions, servers: object): object {
  return {
    modelProvider: MODEL_PROVIDER,
    // The one policy under which every command and patch asks. Isolation is the host's job.
    approvalPolicy: 'untrusted',
    approvalsReviewer: 'user',
    sandbox: 'danger-full-access',
    config: {
      ...servers,
      ...(endpoint?.apiKey && {
        [`model_providers.${MODEL_PROVIDER}.experimental_bearer_token`]: endpoint.apiKey,
      }),
    },
  };
}
