import type { Host, Provider } from '@harness-runtime/core';
import { hasNoAgent } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { DeploymentOptions } from '../options.ts';
import type { ProfileLibrary } from './library.ts';

export interface ConfinementOptions extends Pick<DeploymentOptions, 'providers' | 'allowUnsandboxed'> {
  host?: Host | undefined;
}

export function createConfinement({
  providers,
  host,
  allowUnsandboxed,
}: ConfinementOptions): Pick<ProfileLibrary, 'isSandboxed' | 'assertMayRunUnasked'> {
  const find = (id: string): Provider | undefined => providers.find(({ manifest }) => manifest.id === id);
  const isSandboxed = (id: string): boolean =>
    host?.sandbox !== undefined && find(id)?.manifest.topologies.includes('remote') === false;

  return {
    isSandboxed,
    assertMayRunUnasked(id) {
      const provider = find(id);
      // The runtime has the better error for a provider that is not there.
      if (!provider || allowUnsandboxed || isSandboxed(id) || hasNoAgent(provider)) return;
      throw new ProtocolError(
        'FORBIDDEN',
        `This harness runs its tools unasked, and no sandbox confines ${id} on this server. Make the sandbox work (see harness doctor), set uhp.allowUnsandboxed to true in the server's config, or use a profile with a policy of its own.`,
        { details: { setting: 'uhp.allowUnsandboxed' } },
      );
    },
  };
}
