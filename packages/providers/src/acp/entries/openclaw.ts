import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SessionContext } from '@harness-runtime/core';
import type { Settings } from '../../injected/openclaw/types.ts';
import { writeInjected } from '../../injected-files.ts';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { DEFAULT_CHAT_MODEL, OPENAI_EFFORTS, VENDORS } from '../../shared/vendors.ts';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { openClawDialect } from './openclaw-dialect.ts';
import { foldersInProject, paragraphs } from './project-files.ts';

const FOLDER = 'launch';
const PLUGIN = 'harness-runtime';
const NOTES = ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md', 'MEMORY.md'];
const TOOLS = {
  edit: 'edit',
  exec: 'execute',
  ls: 'read',
  read: 'read',
  web_fetch: 'fetch',
  write: 'edit',
} as const;

const SWITCHES = [
  'DISABLE_BONJOUR',
  'DISABLE_BUNDLED_PLUGINS',
  'NO_AUTO_UPDATE',
  'NO_RESPAWN',
  'SKIP_BROWSER_CONTROL_SERVER',
  'SKIP_CANVAS_HOST',
  'SKIP_CHANNELS',
  'SKIP_CRON',
  'SKIP_GMAIL_WATCHER',
  'SKIP_STARTUP_MODEL_PREWARM',
];

export const OPENCLAW: BuiltInAcpEntry = {
  id: 'openclaw',
  name: 'OpenClaw',
  command: 'openclaw',
  versionArgs: ['--version'],
  // Its usual `openclaw.mjs` first runs the install scripts, which write to the install and may download.
  release: { npmPackage: 'openclaw', version: '2026.9.6', executables: ['openclaw/dist/entry.js'] },
  modelApis: ['openai-chat'],
  model: DEFAULT_CHAT_MODEL,
  settings: { model: {}, instructions: true },
  args: ['acp'],
  env: {
    ...Object.fromEntries(SWITCHES.map((name) => [`OPENCLAW_${name}`, '1'])),
    OPENCLAW_CONFIG_PATH: `{{home}}/${FOLDER}/openclaw.json`,
    OPENCLAW_STATE_DIR: '{{home}}/.openclaw',
    OPENCLAW_EXEC_SHELL_SNAPSHOT: '0',
    // In the sandbox this fails, with a line in the output of every command.
    OPENCLAW_CHILD_OOM_SCORE_ADJ: '0',
    // Its native file helper has no fallback where openat2 is refused, as under systemd's RestrictSUIDSGID.
    FS_SAFE_NATIVE_MODE: 'off',
    // The daemon's own git would run the filters of the repository's config. OpenClaw keeps this from commands.
    GIT_DIR: '/dev/null',
    DO_NOT_TRACK: '1',
  },
  mcpInSession: false,
  tools: TOOLS,
  asksAlways: true,
  relocation: {},
  capabilities: {
    'action.durable': 'unsupported',
    'conversation.continuity': 'native',
    'input.image': 'unsupported',
    'output.reasoning': 'unsupported',
    'model.effort': 'native',
    'policy.enforce': 'native',
  },
  prepare,
};

async function prepare(context: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { host, config } = context;
  const notes = await readWorkspaceNotes(host, [NOTES]);
  const instructions = paragraphs(config.instructions, notes);
  // By itself, it looks for skills no higher than the workspace.
  const skillFolders = await foldersInProject(host, ['.agents/skills']);
  const manifest = { id: PLUGIN, activation: { onStartup: true }, configSchema: { type: 'object' } };
  const files = {
    // OpenClaw would expand `${NAME}`, even inside a model's name.
    'openclaw.json': JSON.stringify(configOf(context, options, skillFolders)).replace(
      /\$(?=\{[A-Z_][A-Z\d_]*\})/g,
      '$$$$',
    ),
    'plugin/package.json': JSON.stringify({ openclaw: { extensions: ['./openclaw/plugin.mjs'] } }),
    'plugin/openclaw.plugin.json': JSON.stringify(manifest),
  };
  await host.writeFolder(FOLDER, []);
  const settings = { workspace: host.workspace, instructions };
  const plugin = await writeInjected<Settings>(host, `${FOLDER}/plugin`, 'openclaw', settings);
  for (const [path, content] of Object.entries(files)) await host.writeFile(`${FOLDER}/${path}`, content);
  const launcher = pathToFileURL(join(plugin, 'openclaw/launcher.mjs'));
  return {
    env: { NODE_OPTIONS: `${options.env?.NODE_OPTIONS ?? ''} --import="${launcher}"`.trim() },
    dialect: openClawDialect(),
  };
}

function configOf(
  { host, config }: SessionContext,
  { endpoint }: HarnessOptions,
  skillFolders: string[],
): object {
  const model = config.model ?? DEFAULT_CHAT_MODEL;
  const effort = config.effort && OPENAI_EFFORTS[config.effort];
  const reasoning = {
    reasoning: true,
    compat: { supportsReasoningEffort: true, supportedReasoningEfforts: Object.values(OPENAI_EFFORTS) },
  };
  const limits = {
    contextWindow: endpoint?.limits?.contextWindow,
    maxTokens: endpoint?.limits?.maxOutputTokens,
  };
  const plugin = join(host.home, FOLDER, 'plugin');
  return {
    gateway: {
      mode: 'local',
      bind: 'loopback',
      auth: { mode: 'token', token: randomUUID() },
      controlUi: { enabled: false },
      reload: { mode: 'off' },
    },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } },
    hooks: { internal: { enabled: false } },
    // From a sender who may give commands, `/help` or `/think` is acted on anywhere in a prompt.
    commands: { text: false, restart: false, allowFrom: { '*': ['nobody'] } },
    agents: {
      defaults: {
        workspace: host.workspace,
        model: { primary: `endpoint/${model}` },
        thinkingDefault: effort,
        skipBootstrap: true,
        contextInjection: 'never',
        heartbeat: { every: '0m' },
      },
    },
    models: {
      catalogRefresh: { enabled: false },
      providers: {
        // For the name of a vendor, OpenClaw would download that vendor's plugin.
        endpoint: {
          api: 'openai-completions',
          baseUrl: endpoint?.baseUrl ?? VENDORS['openai-chat'].baseUrl,
          // As an `api-key`, it would not be used for a minute or more after one refusal.
          auth: 'token',
          apiKey: endpoint?.apiKey || 'none',
          models: [{ id: model, name: model, ...limits, ...(effort && reasoning) }],
        },
      },
    },
    skills: { load: { extraDirs: skillFolders, watch: false } },
    tools: {
      allow: [...Object.keys(TOOLS), 'process'],
      deny: ['apply_patch'],
      // A command that ends between turns would start one.
      exec: { notifyOnExit: false },
      // In a conversation's own network, the proxy is the only way out.
      web: { fetch: { useTrustedEnvProxy: true } },
      toolSearch: false,
      codeMode: false,
    },
    plugins: {
      allow: [PLUGIN],
      load: { paths: [plugin] },
      slots: { memory: 'none' },
      entries: {
        [PLUGIN]: {
          enabled: true,
          hooks: { allowConversationAccess: true },
          config: { settings: join(plugin, 'settings.json') },
        },
      },
    },
  };
}
