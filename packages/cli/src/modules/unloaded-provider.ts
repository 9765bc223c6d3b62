import type { Provider } from '@harness-runtime/core';
import { PROTOCOL_VERSION, ProtocolError } from '@harness-runtime/protocol';
import { z } from 'zod';

/** Takes the place of a module that threw as it loaded. It is never ready, and says why. */
export function unloadedProvider(id: string): Provider {
  const installHint = 'harness providers # on the server, where its module threw while it was loading';
  return {
    manifest: {
      id,
      name: id,
      version: '0',
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['embedded'],
      // It makes no call. With this and the settings below, a usual request is refused for the true reason.
      capabilities: { 'policy.enforce': 'native' },
    },
    settings: { model: {}, instructions: true, options: z.unknown(), isStandIn: true },
    probe: async () => ({ readiness: { installed: false, authenticated: true, installHint } }),
    open() {
      throw new ProtocolError('PROVIDER_UNAVAILABLE', `Provider ${id} did not load. Run: ${installHint}`);
    },
  };
}
