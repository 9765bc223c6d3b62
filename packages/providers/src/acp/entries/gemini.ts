import type { SessionContext } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import type { Effort } from '@harness-runtime/protocol';
import type { Settings } from '../../injected/gemini/types.ts';
import { PRELOADED_OPTION } from '../../injected/shared/preloaded-option.mjs';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { credentialsFor } from '../../shared/login.ts';
import { projectSettings, writePreload } from '../../shared/preload.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { GEMINI_DIALECT, GEMINI_SKILLS } from './gemini-dialect.ts';
import { GEMINI_CODE, readGeminiProject } from './gemini-project.ts';

/** The version that the provider is tested with. */
const GEMINI_RELEASE: Release = {
  npmPackage: '@google/gemini-cli',
  version: '0.72.0',
  executables: ['@google/gemini-cli/bundle/gemini.js'],
};

const PRELOAD_FOLDER = '.gemini/preload';

/** Otherwise it loads itself twice, the second time with a larger heap. */
const ONE_PROCESS = { GEMINI_CLI_NO_RELAUNCH: 'true' };

export const GEMINI: BuiltInAcpEntry = {
  id: 'gemini',
  name: 'Gemini CLI',
  command: 'gemini',
  versionArgs: ['--version'],
  versionEnv: ONE_PROCESS,
  release: GEMINI_RELEASE,
  settings: { model: {}, instructions: true, efforts: ['low', 'medium', 'high'] },
  skills: GEMINI_SKILLS,
  asksAlways: true,
  readOnly: ['.gemini/policies', PRELOAD_FOLDER],
  workspaceCode: GEMINI_CODE,
  dialect: GEMINI_DIALECT,
  modelApis: ['gemini'],
  // It has no command for signing in, and asks when it first starts.
  login: {
    args: [],
    env: { GEMINI_CLI_HOME: '{{home}}', GEMINI_DEFAULT_AUTH_TYPE: 'oauth-personal' },
    files: ['.gemini/oauth_creds.json'],
  },
  relocation: { files: ['.gemini/projects.json', '.gemini/{tmp,history}/*/.project_root'] },
  capabilities: {
    'action.input': 'native',
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.skills': 'native',
    'extension.subagents': 'native',
    'input.image': 'native',
    'model.effort': 'native',
    'policy.enforce': 'native',
    // It reports tokens only at the end of a turn that is neither cancelled nor failed.
    'usage.tokens': 'degraded',
    'workspace.trust': 'native',
  },
  prepare,
};

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  advanced: { ignoreLocalEnv: true },
  // Without this, a fetch is a prompt, from which a model picks the addresses that the policy would have to judge.
  experimental: { directWebFetch: true },
};

const THINKING_BUDGETS: Partial<Record<Effort, number>> = { low: 1024, medium: 8192, high: 24_576 };

/** Gemini 2.5 takes a number of tokens, and refuses the level that later models take. */
function thinkingOverrides(effort: Effort): object[] {
  return Object.entries({
    'chat-base': { thinkingLevel: effort.toUpperCase() },
    'chat-base-2.5': { thinkingLevel: null, thinkingBudget: THINKING_BUDGETS[effort] },
  }).map(([model, thinkingConfig]) => ({
    match: { model },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  }));
}

async function prepare(context: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { host, config } = context;
  const { endpoint, env } = options;
  const signedIn = (await credentialsFor(GEMINI, options)) !== undefined;
  const trusted = config.trustWorkspace === true;
  const { notes, skills, settings: project } = await readGeminiProject(context);
  const settings = {
    hooksConfig: { enabled: trusted },
    ...project,
    ...SETTINGS,
    ...(config.effort && { modelConfigs: { customOverrides: thinkingOverrides(config.effort) } }),
    // The default format would replace each `@word` in the instructions.
    context: { ...project.context, importFormat: 'flat' },
    tools: { ...project.tools, shell: { enableInteractiveShell: false } },
    security: {
      auth: { selectedType: signedIn ? 'oauth-personal' : 'gemini-api-key' },
      disableAlwaysAllow: true,
      disableYoloMode: true,
    },
  };
  const [preload] = await Promise.all([
    writePreload<Settings>(host, {
      harness: 'gemini',
      target: PRELOAD_FOLDER,
      settings: {
        ...projectSettings(context),
        notes,
        skills,
        contextWindow: endpoint?.limits?.contextWindow,
      },
      nodeOptions: env?.NODE_OPTIONS,
    }),
    // What an earlier session left in these would run, or come before what is configured.
    ...['.agents/skills', '.gemini/agents', '.gemini/extensions', '.gemini/policies'].map((folder) =>
      host.writeFolder(folder, []),
    ),
    host.writeFile('.gemini/settings.json', JSON.stringify(settings)),
    host.writeFile('.gemini/GEMINI.md', config.instructions ?? ''),
  ]);
  return {
    args: ['--acp', PRELOADED_OPTION, ...(config.model ? [`--model=${config.model}`] : [])],
    env: {
      GEMINI_CLI_HOME: host.home,
      ...ONE_PROCESS,
      // This keeps out the workspace's `.env`, settings and policies. The patches bring what trust allows.
      GEMINI_CLI_TRUST_WORKSPACE: 'false',
      // It would open a browser on the server for a sign-in that has lapsed.
      ...(signedIn && { NO_BROWSER: 'true' }),
      ...(endpoint?.baseUrl && { GOOGLE_GEMINI_BASE_URL: endpoint.baseUrl }),
      NODE_OPTIONS: preload,
    },
    // The key travels over standard input, so that it is in no file and no environment. Gemini insists on one.
    ...(!signedIn && {
      authenticate: { methodId: 'gemini-api-key', _meta: { 'api-key': endpoint?.apiKey ?? 'none' } },
    }),
  };
}
