import { randomUUID } from 'node:crypto';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SessionContext } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { credentialsFor } from '../../shared/login.ts';
import { DEFAULT_CHAT_MODEL } from '../../shared/vendors.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { OPENCODE_DIALECT, OPENCODE_SKILLS } from './opencode-dialect.ts';
import { mcpSettings } from './opencode-mcp.ts';
import { CREDENTIALS_FILE, endpointModel, signedInModel } from './opencode-model.ts';
import { KEY_VARIABLE, PLUGIN_SOURCE } from './opencode-plugin.ts';
import { refusePlugins } from './opencode-workspace.ts';

/** The version that the provider is tested with. The baseline build also runs on processors without AVX2. */
const OPENCODE_RELEASE: Release = {
  npmPackage: 'opencode-ai',
  version: '1.19.5',
  executables: ['opencode-*-baseline/bin/opencode', 'opencode-*-*/bin/opencode'],
};

export const OPENCODE: BuiltInAcpEntry = {
  id: 'opencode',
  name: 'OpenCode',
  command: 'opencode',
  versionArgs: ['--version'],
  release: OPENCODE_RELEASE,
  settings: { model: {}, instructions: true },
  skills: OPENCODE_SKILLS,
  asksAlways: true,
  mcpInSession: false,
  dialect: OPENCODE_DIALECT,
  // OpenCode has no default of its own for an endpoint outside its catalogue.
  model: DEFAULT_CHAT_MODEL,
  modelApis: ['openai-chat'],
  login: {
    args: ['auth', 'login'],
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1' },
    files: [CREDENTIALS_FILE],
  },
  relocation: { database: '.local/share/opencode/opencode.db' },
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.skills': 'native',
    'input.image': 'native',
    // Plugins in the workspace are looked for only when its process starts.
    'policy.enforce': 'degraded',
    'usage.tokens': 'native',
  },
  prepare,
};

const CONFIG_FOLDER = '.config/opencode';
const ASKING = ['bash', 'edit', 'external_directory', 'glob', 'grep', 'mcp__*', 'read', 'webfetch'];
const DISABLED = [
  'AUTOUPDATE',
  'CLAUDE_CODE',
  'EXTERNAL_SKILLS',
  'LSP_DOWNLOAD',
  'MODELS_FETCH',
  'PROJECT_CONFIG',
];

/** With this lock file and a node_modules folder, OpenCode does not download its library for plugins. */
const LOCK_FILE = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { endpoint } = options;
  const model = config.model ?? DEFAULT_CHAT_MODEL;
  const credentials = (await credentialsFor(OPENCODE, options))?.[CREDENTIALS_FILE];
  await refusePlugins(host);
  const write = (name: string, text: string): Promise<string> =>
    host.writeFile(join(CONFIG_FOLDER, name), text);
  const [plugin, notes] = await Promise.all([
    write('gate.mjs', PLUGIN_SOURCE),
    host.locate('AGENTS.md'),
    write('AGENTS.md', config.instructions ?? ''),
    write('package-lock.json', JSON.stringify(LOCK_FILE)),
    write('node_modules/.keep', ''),
  ]);
  const settings = {
    ...(credentials ? signedInModel(model, credentials) : endpointModel(model, endpoint?.baseUrl)),
    plugin: [pathToFileURL(plugin).href],
    mcp: mcpSettings(config.mcpServers),
    permission: {
      '*': 'deny',
      ...Object.fromEntries(ASKING.map((name) => [name, 'ask'])),
      // The skills that come with OpenCode stay denied.
      ...(config.skills?.length && {
        skill: Object.fromEntries(config.skills.map(({ name }) => [name, 'allow'])),
      }),
      todowrite: 'allow',
      // A repeated call asks like any other.
      doom_loop: 'allow',
    },
    instructions: isAbsolute(notes) ? [] : [join(host.workspace, 'AGENTS.md')],
    agent: { title: { disable: true } },
    experimental: { continue_loop_on_deny: true },
    // Each of these runs programs that the workspace chooses.
    formatter: false,
    lsp: false,
    snapshot: false,
    share: 'disabled',
  };
  // OpenCode expands `{env:NAME}` and `{file:path}` in the file's text, even inside a model's name.
  await write('opencode.json', JSON.stringify(settings).replace(/\{(?=env:|file:)/g, '\\u007b'));
  return {
    args: ['acp'],
    env: {
      ...Object.fromEntries(DISABLED.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      // The plugins that come with OpenCode are how it uses a subscription.
      ...(!credentials && { OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' }),
      XDG_CONFIG_HOME: join(host.home, '.config'),
      [KEY_VARIABLE]: endpoint?.apiKey ?? '',
      // It also listens on a loopback port, where anyone could otherwise run a command.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    },
  };
}
