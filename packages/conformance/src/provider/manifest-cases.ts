import { CAPABILITIES, type Manifest, PROTOCOL_VERSION, supports } from '@harness-runtime/protocol';
import { check, checkEqual, Mismatch } from '../check.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';

const namespaceOf = (capability: string): string | undefined => /^([^.]+)\../.exec(capability)?.[1];
const RESERVED_NAMESPACES = new Set(Object.keys(CAPABILITIES).map(namespaceOf));

export const manifestCases: ProviderCase[] = [
  providerCase({
    name: 'has a valid manifest',
    rules: ['PRV-1', 'PRV-2'],
    async run({ client, provider, signal }, { simulated }) {
      const { providers } = await client.getCapabilities({ signal });
      checkEqual(providers[0]?.protocolVersion, PROTOCOL_VERSION, 'protocolVersion');
      const { manifest } = provider;
      check(
        !supports(manifest, 'action.approval') || supports(manifest, 'policy.enforce'),
        'policy.enforce beside action.approval, since only a policy can ask for approval',
        manifest.capabilities,
      );
      check(
        !simulated || manifest.topologies.every((topology) => topology === 'embedded'),
        'a simulated driver only for an embedded provider',
        manifest.topologies,
      );
    },
  }),
  providerCase({
    name: 'probes as ready',
    rules: ['PRV-3'],
    async run({ client, provider, signal, waitingFor }) {
      waitingFor('the probe to give a valid readiness');
      const { readiness } = await client.getProvider(provider.manifest.id, { signal });
      check(
        readiness.installed && readiness.authenticated,
        'an installed harness with credentials',
        readiness,
      );
    },
  }),
];

/** One case for each claim that no other case proves, so that none passes unseen. */
export function unprovenClaimCases(manifest: Manifest, cases: readonly ProviderCase[]): ProviderCase[] {
  const proven = new Set<string | undefined>(['event.replay', ...cases.map(({ proves }) => proves)]);
  return Object.keys(manifest.capabilities ?? {})
    .filter((capability) => supports(manifest, capability) && !proven.has(capability))
    .map((capability) => ({
      name: `shows the claimed ${capability}`,
      rules: ['PRV-2'],
      skip() {
        const namespace = namespaceOf(capability);
        if (namespace === undefined || RESERVED_NAMESPACES.has(namespace)) return undefined;
        return `The specification does not define the capabilities of "${namespace}".`;
      },
      async run() {
        const expected = Object.hasOwn(CAPABILITIES, capability)
          ? 'only claims that this version of the suite has a case for'
          : "a capability of the specification, or one in a namespace of the vendor's own";
        throw new Mismatch(expected, capability);
      },
    }));
}
