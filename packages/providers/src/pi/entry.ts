import { join } from 'node:path';
import type { ModelApi, SessionContext } from '@harness-runtime/core';
import { defaultModel, modelApiFor } from '@harness-runtime/formats/internal';
import type { Release } from '@harness-runtime/host';
import type { Settings } from '../injected/pi/types.ts';
import { injectedText } from '../injected-files.ts';
import type { Entry, Setup } from '../shared/entry.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { hasEndpoint } from '../shared/login.ts';
import type { McpServers } from '../shared/mcp-secrets.ts';
import { VENDORS } from '../shared/vendors.ts';
import { GATE_TITLE, HTTP_STATUS_KEY, MODEL_STATUS_KEY } from './messages.ts';
import { keepOldCommands } from './old-commands.ts';
import { PI_CODE, readProject } from './project.ts';

export const NAME = 'Pi';
/** Holds all that Pi is configured by, and its history. */
export const OWN_FOLDER = '.pi';
export const SKILLS_FOLDER = '.pi/skills';
const AGENT_FOLDER = '.pi/agent';
const MODEL_APIS: ModelApi[] = ['openai-chat', 'anthropic', 'openai', 'gemini'];

/** The version that the provider is tested with. */
export const PI_RELEASE: Release = {
  npmPackage: '@earendil-works/pi-coding-agent',
  version: '1.11.0',
  executables: ['@earendil-works/pi-coding-agent/dist/bundle/cli.js'],
};

export const PI: Entry = {
  id: 'pi',
  name: NAME,
  command: 'pi',
  versionArgs: ['--version'],
  release: PI_RELEASE,
  modelApis: MODEL_APIS,
  mcpTransports: ['http', 'stdio'],
  settings: { model: {}, instructions: true },
  defaultEffort: 'medium',
  skills: { folder: SKILLS_FOLDER },
  args: [
    ['--mode', 'rpc'],
    // Pi would take this folder from the workspace's settings, trusted or not.
    ['--session-dir', '{{home}}/.pi/sessions'],
    ['--skill', '{{skills}}'],
    ['--thinking', '{{effort}}'],
    '--no-themes',
    '--no-context-files',
  ],
  workspaceCode: PI_CODE,
  env: {
    PI_CODING_AGENT_DIR: `{{home}}/${AGENT_FOLDER}`,
    PI_OFFLINE: '1',
    PI_TELEMETRY: '0',
    // The compiled extension would be cached where an agent can change it.
    JITI_FS_CACHE: 'false',
  },
  login: { args: ['auth', 'login'], env: { PI_TELEMETRY: '0' }, files: [`${AGENT_FOLDER}/auth.json`] },
  relocation: { files: ['.pi/sessions/*.jsonl'] },
  capabilities: {
    'event.streaming': 'native',
    'execution.cancel': 'native',
    'execution.steer': 'native',
    'action.approval': 'native',
    'action.edit': 'native',
    'action.durable': 'emulated',
    'conversation.continuity': 'native',
    'policy.enforce': 'native',
    'output.reasoning': 'native',
    'usage.tokens': 'native',
    'input.image': 'native',
    'extension.mcp': 'native',
    'workspace.trust': 'native',
  },
  prepare,
};

const SETTINGS = {
  // Warming calls the model between turns.
  cacheWarming: 'off',
  // Or a second steer would wait for a later model call.
  steeringMode: 'all',
};

const UNTRUSTED = [
  '--no-approve',
  '--no-extensions',
  '--no-skills',
  '--no-prompt-templates',
  ...['--extension', 'builtin:mcp'],
];

/** Pi's name for each API, and the vendor under which its catalogue lists models. */
const APIS: Record<ModelApi, { api: string; vendor: string; path?: string }> = {
  'openai-chat': { api: 'openai-completions', vendor: 'openai' },
  anthropic: { api: 'anthropic-messages', vendor: 'anthropic' },
  openai: { api: 'openai-responses', vendor: 'openai' },
  gemini: { api: 'google-generative-ai', vendor: 'google', path: '/v1beta' },
};

async function prepare(context: SessionContext, options: HarnessOptions): Promise<Setup> {
  const { host, config } = context;
  const { notes = '', systemPrompt, appendedPrompt, skillFolders } = await readProject(context);
  const folder = await host.writeFolder(AGENT_FOLDER, [
    { path: 'settings.json', content: JSON.stringify(SETTINGS) },
    { path: 'appended.md', content: [appendedPrompt, config.instructions].filter(Boolean).join('\n\n') },
    { path: 'notes.md', content: notes },
    { path: 'runtime.js', content: injectedText('pi', 'extension.mjs') },
    ...(systemPrompt ? [{ path: 'SYSTEM.md', content: systemPrompt }] : []),
  ]);
  const oldCommands = await keepOldCommands(context, options.env?.NODE_OPTIONS);
  const endpoint = endpointOf(options, config.model);
  const model = endpoint?.model ?? config.model;
  const settings: Settings = {
    endpoint,
    hasEffort: config.effort !== undefined,
    servers: serversOf(config.mcpServers),
    notesFile: join(folder, 'notes.md'),
    gateTitle: GATE_TITLE,
    statusKeys: { http: HTTP_STATUS_KEY, model: MODEL_STATUS_KEY },
  };
  return {
    args: [
      ...['--extension', join(folder, 'runtime.js')],
      ...['--append-system-prompt', join(folder, 'appended.md')],
      ...(config.trustWorkspace ? ['--approve'] : UNTRUSTED),
      ...oldCommands.args,
      ...skillFolders.flatMap((path) => ['--skill', path]),
      ...(endpoint ? ['--provider', 'endpoint'] : []),
      ...(model ? ['--model', model] : []),
    ],
    env: { ...oldCommands.env, HARNESS_RUNTIME_SETUP: JSON.stringify(settings) },
  };
}

function endpointOf(options: HarnessOptions, model: string | undefined): Settings['endpoint'] {
  if (!hasEndpoint(options)) return undefined;
  const api = modelApiFor(MODEL_APIS, options.endpoint);
  const { baseUrl = VENDORS[api].baseUrl, apiKey } = options.endpoint ?? {};
  const { path = '', ...native } = APIS[api];
  return {
    ...native,
    model: model ?? defaultModel(api),
    baseUrl: baseUrl.replace(/\/$/, '') + path,
    // Pi wants a key even for an endpoint that does not.
    apiKey: literal(apiKey || 'none'),
  };
}

function serversOf(servers: McpServers = {}): object {
  const literals = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, literal(value)]));
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    {
      ...server,
      ...(server.type === 'stdio' ? { env: literals(server.env) } : { headers: literals(server.headers) }),
      exposure: 'direct',
    },
  ]);
  return Object.fromEntries(entries);
}

/** Pi fills in `$NAME`, and runs a value that begins with `!` as a command. */
function literal(value: string): string {
  return value.replace(/\$|^!/g, (sign) => `$${sign}`);
}
