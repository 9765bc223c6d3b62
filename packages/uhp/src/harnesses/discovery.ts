import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_VERSION, VERSIONS } from '../versions.ts';
import { PLUGIN_SCHEMA } from './plugin-package.ts';
import type { Discovery } from './schemas.ts';

export const DISCOVERY: Discovery = {
  object: 'uhp.discovery',
  protocol: 'uhp',
  versions: VERSIONS,
  default_version: DEFAULT_VERSION,
  conformance_class: 'full',
  capabilities: {
    streaming: true,
    sessions: true,
    cancellation: true,
    files_input: true,
    files_output: true,
    session_listing: true,
    harness_management: true,
    session_sharing: true,
    idempotency: true,
    plugins: true,
    input_history: true,
    input_requests: true,
    session_branching: true,
    environments: false,
    memories: false,
    harness_retirement: false,
    harness_idempotency: false,
    resume: false,
  },
  plugin_schemas: [PLUGIN_SCHEMA],
  implementation: { name: 'harness-runtime', version: manifest.version },
};
