import type { NetworkSetting } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { authorityOf, mayTry, type NetworkRule, parseRule } from './rule.ts';

/** What the operator lets setup reach, and the name of the setting that says so. */
export interface Ceiling {
  /** Absent when the network is open. */
  rule: NetworkRule | undefined;
  setting: string;
}

/** The rule of a setup that asks for this network, or nothing for an open one. Throws FORBIDDEN if it asks for too much. */
export function setupRule(wanted: NetworkSetting, { rule: most, setting }: Ceiling): NetworkRule | undefined {
  const rule = wanted === 'open' ? undefined : parseRule(wanted, 'network');
  if (!most) return rule;
  const excess = rule ? excessOf(rule, most) : 'open';
  // A listed name may lead to a private address, which is for the operator's own list to allow.
  if (rule && !excess) return { ...rule, within: most };
  throw new ProtocolError(
    'FORBIDDEN',
    `The network of an environment cannot have ${excess}, which ${setting} does not allow. The operator can allow it for setup alone, in sandbox.setupNetwork.`,
    { details: { setting } },
  );
}

function excessOf(rule: NetworkRule, most: NetworkRule): string | undefined {
  if (rule.anyPublic && !most.anyPublic) return 'public';
  for (const { host, subdomains, port } of rule.entries) {
    // No rule has the port 0 or a host with a star, so only one that allows every port or subdomain passes these.
    const destination = { host: subdomains ? `*.${host}` : host, port: port ?? 0 };
    if (!mayTry(most, destination)) return port ? authorityOf(destination) : destination.host;
  }
  return undefined;
}
