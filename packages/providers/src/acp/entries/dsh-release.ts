import type { Release } from '@harness-runtime/host';

const VERSION = '0.1.0-rc.8';

/** It loads these, but names them only as peers, which npm takes many minutes to resolve. */
const PEERS = [
  'anonymous-user-id',
  'atomic-write',
  'bash-local',
  'code-runtime',
  'compaction',
  'fs',
  'invariants',
  'output-retention',
  'sandbox',
  'scope',
  'session-telemetry',
  'session-title-llm',
  'shell',
  'spill',
  'subagent-in-process-driver',
  'timeout',
  'workflow',
];

/** The version that the provider is tested with. */
export const DSH_RELEASE: Release = {
  npmPackage: '@deepseek-ai/dsh',
  version: VERSION,
  executables: ['@deepseek-ai/dsh/lib/bin.js'],
  companions: {
    ...Object.fromEntries(PEERS.map((name) => [`@deepseek-ai/dsh-${name}`, VERSION])),
    // Its ranges admit newer versions of its plugin framework, with which it does not start.
    '@deepseek-ai/cordis': '4.0.1',
    '@deepseek-ai/cordis-plugin-group': '1.0.1',
    '@deepseek-ai/cordis-plugin-hmr': '1.0.16',
    '@deepseek-ai/cordis-plugin-include': '1.0.6',
    '@deepseek-ai/cordis-plugin-loader': '1.0.2',
    '@deepseek-ai/cordis-plugin-timer': '1.1.3',
  },
};
