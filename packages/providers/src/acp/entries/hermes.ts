import type { SessionContext } from '@harness-runtime/core';
import type { HarnessOptions } from '../../shared/harness-options.ts';
import { hasEndpoint } from '../../shared/login.ts';
import { DEFAULT_CHAT_MODEL, VENDORS } from '../../shared/vendors.ts';
import type { AcpSetup, BuiltInAcpEntry } from '../entry.ts';
import { HERMES_DIALECT } from './hermes-dialect.ts';

/** Written from the documentation and source of Hermes, and never run against it. */
export const HERMES: BuiltInAcpEntry = {
  id: 'hermes',
  name: 'Hermes Agent',
  command: 'hermes',
  versionArgs: ['acp', '--version'],
  installHint: 'curl -fsSL https://hermes-agent.nousresearch.com/install.sh | bash',
  modelApis: ['openai-chat'],
  model: DEFAULT_CHAT_MODEL,
  settings: { model: {} },
  args: ['acp'],
  env: { HERMES_HOME: '{{home}}/.hermes' },
  files: {
    '.hermes/SOUL.md': '{{instructions}}',
    // A session that Hermes restores keeps its old model and gateway address, so it is left none to restore.
    '.hermes/state.db': '',
  },
  skills: { folder: '.hermes/skills' },
  mcpTransports: ['stdio'],
  login: {
    args: ['model'],
    env: { HERMES_HOME: '{{home}}/.hermes' },
    files: ['.hermes/auth.json'],
  },
  capabilities: {
    // It asks only about edits and the commands that it takes for dangerous.
    'policy.enforce': 'unsupported',
    'action.approval': 'unsupported',
    'action.durable': 'unsupported',
    'extension.skills': 'degraded',
  },
  dialect: HERMES_DIALECT,
  prepare,
};

async function prepare({ host, config }: SessionContext, options: HarnessOptions): Promise<AcpSetup> {
  const { endpoint } = options;
  const settings = {
    model: {
      default: config.model,
      // With no provider named, Hermes uses the one that it is signed in to.
      ...(hasEndpoint(options) && {
        provider: 'custom',
        base_url: endpoint?.baseUrl ?? VENDORS['openai-chat'].baseUrl,
        api_key: endpoint?.apiKey || 'none',
      }),
    },
    // Only a policy that allows everything gets this far, so no model has to judge a command.
    approvals: { mode: 'manual' },
  };
  // JSON is YAML too.
  await host.writeFile('.hermes/config.yaml', JSON.stringify(settings));
  return {};
}
