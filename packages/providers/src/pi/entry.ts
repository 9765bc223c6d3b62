import { join } from 'node:path';
import type { ModelApi, SessionContext } from '@harness-runtime/core';
import type { Release } from '@harness-runtime/host';
import type { Entry, Setup } from '../shared/entry.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { hasEndpoint } from '../shared/login.ts';
import type { McpServers } from '../shared/mcp-secrets.ts';
import { DEFAULT_CHAT_MODEL, VENDORS } from '../shared/vendors.ts';
import { readWorkspaceNotes } from '../shared/workspace-notes.ts';
import { EXTENSION_SOURCE, SETUP_VARIABLE } from './extension.ts';

export const NAME = 'Pi';
/** Holds all that Pi is configured by, and its history. */
export const OWN_FOLDER = '.pi';
export const SKILLS_FOLDER = '.pi/skills';
const AGENT_FOLDER = '.pi/agent';
const NOTE_FILES = ['AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md'];

/** The version that the provider is tested with. */
export const PI_RELEASE: Release = {
  npmPackage: '@earendil-works/pi-coding-agent',
  version: '1.10.0',
  executables: ['@earendil-works/pi-coding-agent/dist/bundle/cli.js'],
};

export const PI: Entry = {
  id: 'pi',
  name: NAME,
  command: 'pi',
  versionArgs: ['--version'],
  release: PI_RELEASE,
  modelApis: ['openai-chat', 'anthropic', 'openai', 'gemini'],
  mcpTransports: ['http', 'stdio'],
  settings: { model: {}, instructions: true },
  skills: { folder: SKILLS_FOLDER },
  args: [
    ['--mode', 'rpc'],
    // Pi would take this folder from the workspace's settings, trusted or not.
    ['--session-dir', '{{home}}/.pi/sessions'],
    ['--skill', '{{skills}}'],
    '--no-approve',
    '--no-extensions',
    '--no-skills',
    '--no-prompt-templates',
    '--no-themes',
    '--no-context-files',
    // The extension brings the tools, so without it there are none to run unasked.
    '--no-builtin-tools',
    ['--exclude-tools', 'list_mcp_resources,list_mcp_resource_templates,read_mcp_resource'],
  ],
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
    'action.approval': 'native',
    'action.durable': 'emulated',
    'conversation.continuity': 'native',
    'policy.enforce': 'native',
    'output.reasoning': 'native',
    'usage.tokens': 'native',
    'input.image': 'native',
    'extension.mcp': 'native',
  },
  prepare,
};

const SETTINGS = {
  retry: { maxRetries: 2, baseDelayMs: 1000 },
  // Warming calls the model between turns.
  cacheWarming: 'off',
  enableSkillCommands: false,
};

/** Pi's name for each API, the vendor under which its catalogue lists models, and the model if none is named. */
const APIS: Record<ModelApi, { api: string; vendor: string; model: string; path?: string }> = {
  'openai-chat': { api: 'openai-completions', vendor: 'openai', model: DEFAULT_CHAT_MODEL },
  anthropic: { api: 'anthropic-messages', vendor: 'anthropic', model: 'claude-sonnet-4-6' },
  openai: { api: 'openai-responses', vendor: 'openai', model: 'gpt-5.5' },
  gemini: { api: 'google-generative-ai', vendor: 'google', model: 'gemini-2.5-pro', path: '/v1beta' },
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<Setup> {
  const notes = await readWorkspaceNotes(host, NOTE_FILES);
  const instructions = [notes, config.instructions].filter(Boolean).join('\n\n');
  const folder = await host.writeFolder(AGENT_FOLDER, [
    { path: 'settings.json', content: JSON.stringify(SETTINGS) },
    { path: 'APPEND_SYSTEM.md', content: instructions },
    { path: 'runtime.js', content: EXTENSION_SOURCE },
  ]);
  const endpoint = endpointOf(options, config.model);
  const model = endpoint?.model ?? config.model;
  return {
    args: [
      ...['--extension', join(folder, 'runtime.js')],
      ...(endpoint ? ['--provider', 'endpoint'] : []),
      ...(model ? ['--model', model] : []),
    ],
    env: { [SETUP_VARIABLE]: JSON.stringify({ endpoint, servers: serversOf(config.mcpServers) }) },
  };
}

function endpointOf(
  options: HarnessOptions,
  model: string | undefined,
): Record<'api' | 'vendor' | 'model' | 'baseUrl' | 'apiKey', string> | undefined {
  if (!hasEndpoint(options)) return undefined;
  const api = options.endpoint?.api ?? 'openai-chat';
  const { baseUrl = VENDORS[api].baseUrl, apiKey } = options.endpoint ?? {};
  const { path = '', ...native } = APIS[api];
  return {
    ...native,
    model: model ?? native.model,
    baseUrl: baseUrl.replace(/\/$/, '') + path,
    // Pi wants a key even for an endpoint that does not.
    apiKey: literal(apiKey || 'none'),
  };
}

function serversOf(servers: McpServers = {}): object[] {
  const literals = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, literal(value)]));
  return Object.entries(servers).map(([name, server]) => ({
    name,
    source: 'the request',
    config: {
      ...server,
      ...(server.type === 'stdio' ? { env: literals(server.env) } : { headers: literals(server.headers) }),
      exposure: 'direct',
    },
  }));
}

/** Pi fills in `$NAME`, and runs a value that begins with `!` as a command. */
function literal(value: string): string {
  return value.replace(/\$|^!/g, (sign) => `$${sign}`);
}
