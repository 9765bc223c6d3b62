import { join } from 'node:path';
import type { SessionContext } from '@harness-runtime/core';
import type { JsonObject } from '@harness-runtime/protocol';
import { readWorkspaceNotes } from '../../shared/workspace-notes.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { DSH_DIALECT } from './dsh-dialect.ts';
import { PLUGIN_SOURCE } from './dsh-plugin.ts';
import { DSH_RELEASE } from './dsh-release.ts';

const DEFAULT_MODEL = 'deepseek-v4-flash';
const PROFILE = 'harness-runtime';
const SKILLS_FOLDER = 'skills';

export const DSH: BuiltInAcpEntry = {
  id: 'dsh',
  name: 'DeepSeek Harness',
  command: 'dsh',
  versionArgs: ['--version'],
  release: DSH_RELEASE,
  modelApis: ['openai-chat'],
  model: DEFAULT_MODEL,
  settings: { model: {}, instructions: true },
  args: ['--profile', PROFILE],
  env: { DSH_HOME: '{{home}}/.dsh', DEEPSEEK_BASE_URL: '{{baseUrl}}', DEEPSEEK_API_KEY: '{{apiKey}}' },
  skills: { folder: SKILLS_FOLDER, tool: 'skill' },
  mcpTransports: ['stdio', 'http'],
  tools: { bash: 'execute', edit: 'edit', glob: 'read', grep: 'read', read: 'read', write: 'edit' },
  asksAlways: true,
  dialect: DSH_DIALECT,
  relocation: {},
  capabilities: {
    'conversation.continuity': 'native',
    'extension.mcp': 'native',
    'input.image': 'unsupported',
    'policy.enforce': 'native',
    'usage.tokens': 'native',
  },
  prepare,
};

/** All that is loaded, with each plugin's config. Telemetry, subagents and dsh's own sandbox are not among them. */
function pluginsFor(home: string): Record<string, JsonObject> {
  return {
    agent: {},
    'agent-loop': { agents: [] },
    'bash-local': {},
    'compaction-basic': {},
    'fs-local': {},
    'fs-observation-policy': {},
    llm: {},
    'llm-deepseek': {},
    'llm-retry': {},
    session: {},
    'session-checkpoint-policy': {},
    'session-persistence-jsonl': { root: join(home, 'sessions') },
    'shell-env': {},
    skill: {},
    'skill-filesystem': {
      includeDefaultRoots: false,
      customSkillDirs: [join(home, SKILLS_FOLDER)],
      watch: false,
    },
    'subprocess-local': {},
    'system-prompt': {
      persona: 'You are a coding agent. Your working directory is {{workspace}}\n\n{{instructions}}',
    },
    'token-meter': {},
    'tool-bash': { enableRunInBackground: false },
    'tool-call-timeout-policy': {},
    'tool-fs': {},
    'tool-fs-search': { sampleOverCapGlobResults: false },
    'tool-skill': {},
    'tool-todo': { allowParallelInProgress: true },
    tools: {},
  };
}

async function prepare({ host, config }: SessionContext): Promise<AcpSetup> {
  const plugins = Object.entries(pluginsFor(host.home)).map(([id, settings]) => ({
    id,
    name: `@deepseek-ai/dsh-${id}`,
    config: settings,
  }));
  const notes = await readWorkspaceNotes(host, ['AGENTS.md']);
  const instructions = [config.instructions, notes].filter(Boolean).join('\n\n');
  const files = {
    'package.json': JSON.stringify({ private: true, dsh: { profile: { bundles: [] } } }),
    'cordis.patch.yml': JSON.stringify([{ insert: [...plugins, { id: 'acp', name: './acp.mjs' }] }]),
    'acp.mjs': PLUGIN_SOURCE,
    'settings.json': JSON.stringify({ model: config.model ?? DEFAULT_MODEL, instructions }),
  };
  // The whole folder is replaced, since dsh takes plugins and variables from several files in it.
  await host.writeFolder(
    '.dsh',
    Object.entries(files).map(([name, content]) => ({ path: `profiles/${PROFILE}/${name}`, content })),
  );
  return {};
}
