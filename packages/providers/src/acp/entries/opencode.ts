import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ModelApi, SessionContext, SessionHost } from '@harness-runtime/core';
import { defaultModel, modelApiFor } from '@harness-runtime/formats/internal';
import type { Release } from '@harness-runtime/host';
import { EVERY_TOOL, KEY_VARIABLE } from '../../injected/opencode/names.mjs';
import type { Settings } from '../../injected/opencode/types.ts';
import { writeInjected } from '../../injected-files.ts';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { credentialsFor } from '../../shared/login.ts';
import { removeFromHome } from '../../shared/remove-from-home.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { OPENCODE_DIALECT, OPENCODE_SKILLS, sessionDialect } from './opencode-dialect.ts';
import { mcpSettings } from './opencode-mcp.ts';
import { CREDENTIALS_FILE, endpointModel, signedInModel } from './opencode-model.ts';
import { OPENCODE_CODE, readOpenCodeProject } from './opencode-project.ts';

/** The version that the provider is tested with. The baseline build also runs on processors without AVX2. */
const OPENCODE_RELEASE: Release = {
  npmPackage: 'opencode-ai',
  version: '1.19.5',
  executables: ['opencode-*-baseline/bin/opencode', 'opencode-*-*/bin/opencode'],
};

const MODEL_APIS: ModelApi[] = ['openai-chat', 'openai'];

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
  workspaceCode: OPENCODE_CODE,
  modelApis: MODEL_APIS,
  login: {
    args: ['auth', 'login'],
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1' },
    files: [CREDENTIALS_FILE],
  },
  relocation: { database: '.local/share/opencode/opencode.db' },
  capabilities: {
    'action.input': 'native',
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'extension.skills': 'native',
    'extension.subagents': 'native',
    'input.image': 'native',
    'model.effort': 'native',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
    'workspace.trust': 'native',
  },
  prepare,
};

const CONFIG_FOLDER = '.config/opencode';
const DISABLED = ['AUTOUPDATE', 'EXTERNAL_SKILLS', 'MODELS_FETCH'];

/** With this lock file and a node_modules folder, OpenCode does not download its library for plugins. */
const LOCK_FILE = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };

async function prepare(context: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { host, config } = context;
  const { endpoint } = options;
  const trusted = config.trustWorkspace === true;
  const api = modelApiFor(MODEL_APIS, endpoint);
  // OpenCode has no default of its own for an endpoint outside its catalogue.
  const model = config.model ?? defaultModel(api);
  const credentials = (await credentialsFor(OPENCODE, options))?.[CREDENTIALS_FILE];
  const chosen = credentials
    ? signedInModel(model, credentials)
    : endpointModel(api, model, endpoint, config.effort);
  const fixed = {
    ...chosen,
    small_model: chosen.model,
    disabled_providers: [],
    share: 'disabled',
    snapshot: false,
  };
  const mcp = mcpSettings(config.mcpServers);
  const root = host.repositoryRoot ?? host.workspace;
  const { notes, skills } = await readOpenCodeProject(context);
  await removeLeftovers(host);
  const write = (name: string, text: string): Promise<string> =>
    host.writeFile(join(CONFIG_FOLDER, name), text);
  const settings: Settings = { fixed, effort: config.effort, root, requiredServers: Object.keys(mcp) };
  const [injected, noModels] = await Promise.all([
    writeInjected(host, join(CONFIG_FOLDER, 'runtime'), 'opencode', settings),
    write('no-models.json', '{}'),
    write('AGENTS.md', [notes, config.instructions].filter(Boolean).join('\n\n')),
    write('package-lock.json', JSON.stringify(LOCK_FILE)),
    write('node_modules/.keep', ''),
    // OpenCode's first loader of plugins takes this list in place of the one below. Its second takes both.
    write('opencode.jsonc', JSON.stringify({ plugin: [] })),
  ]);
  const urlOf = (name: string): string => pathToFileURL(join(injected, 'opencode', name)).href;
  await write(
    'opencode.json',
    configText({
      ...fixed,
      plugin: trusted ? [] : [urlOf('endless.mjs')],
      mcp,
      // A repeated call asks like any other.
      permission: { doom_loop: 'allow', [EVERY_TOOL]: 'deny' },
      skills: { paths: skills },
      agent: { title: { disable: true } },
      experimental: { continue_loop_on_deny: true },
    }),
  );
  return {
    args: ['acp'],
    dialect: sessionDialect(trusted),
    env: {
      ...Object.fromEntries(DISABLED.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      ...(!trusted && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
      // This config is read last, so the plugin sees each call as the project's plugins have left it.
      OPENCODE_CONFIG_CONTENT: configText({ plugin: [urlOf('plugin.mjs')] }),
      OPENCODE_ENABLE_QUESTION_TOOL: '1',
      // The plugins that come with OpenCode are how it uses a subscription.
      ...(!credentials && { OPENCODE_DISABLE_DEFAULT_PLUGINS: '1' }),
      // A chat endpoint's model is not looked up in OpenCode's catalogue, which takes it nearly two seconds to load.
      ...(!credentials && api === 'openai-chat' && { OPENCODE_MODELS_PATH: noModels }),
      XDG_CONFIG_HOME: join(host.home, '.config'),
      [KEY_VARIABLE]: endpoint?.apiKey ?? '',
      // It also listens on a loopback port, where anyone could otherwise run a command.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    },
  };
}

/** OpenCode would run any plugin, tool or server that an earlier session wrote into its home. */
async function removeLeftovers(host: SessionHost): Promise<void> {
  const names = await readdir(join(host.home, CONFIG_FOLDER)).catch(() => []);
  const paths = names.map((name) => join(CONFIG_FOLDER, name));
  await removeFromHome(host, ['.opencode', ...paths.filter((path) => path !== OPENCODE_SKILLS.folder)]);
}

/** OpenCode expands `{env:NAME}` and `{file:path}` in a config's text, even inside a model's name. */
function configText(settings: object): string {
  return JSON.stringify(settings).replace(/\{(?=env:|file:)/g, '\\u007b');
}
