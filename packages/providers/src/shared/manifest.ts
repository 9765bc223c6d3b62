import { type Manifest, PROTOCOL_VERSION } from '@harness-runtime/protocol';
import packageJson from '../../package.json' with { type: 'json' };

export function manifestOf(
  id: string,
  name: string,
  capabilities: Manifest['capabilities'],
  topology: Manifest['topologies'][number] = 'subprocess',
): Manifest {
  return {
    id,
    name,
    version: packageJson.version,
    protocolVersion: PROTOCOL_VERSION,
    topologies: [topology],
    capabilities,
  };
}
