import { lookup } from 'node:dns';
import { lookup as resolve } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

export class PrivateAddressError extends Error {
  constructor(hostname: string) {
    super(`${hostname} is a private address, or resolves to one.`);
  }
}

/** True for all but an ordinary address of the public internet, and so for text that is no address. */
export function isPrivateAddress(ip: string): boolean {
  if (!ipaddr.isValid(ip)) return true;
  const address = ipaddr.process(ip);
  if (address.kind() === 'ipv6') {
    // A network with no IPv4 reaches every IPv4 host through this prefix, so the host that it carries decides.
    if (address.match(NAT64)) return isPrivateAddress(address.toByteArray().slice(12).join('.'));
    if (!address.match(GLOBAL_IPV6)) return true;
  }
  return address.range() !== 'unicast';
}

/**
 * Whether the host of a URL is a private address, or a name with one among its addresses. False for a name that does
 * not resolve. The answer may differ by the time of a connection: `publicOnly` leaves no such gap.
 */
export async function resolvesToPrivate(hostname: string): Promise<boolean> {
  const literal = addressIn(hostname);
  if (literal !== undefined) return isPrivateAddress(literal);
  const found = await resolve(hostname, { all: true }).catch(() => []);
  return found.some(({ address }) => isPrivateAddress(address));
}

/** The `lookup` for a socket to this host, which checks the very addresses that the socket will use. */
export function publicOnly(hostname: string): LookupFunction {
  // A socket does not look a literal up.
  const literal = addressIn(hostname);
  if (literal !== undefined && isPrivateAddress(literal)) throw new PrivateAddressError(hostname);
  return (name, options, callback) =>
    lookup(name, options, (error, found, family) => {
      if (error) return callback(error, found, family);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      callback(addresses.some(isPrivateAddress) ? new PrivateAddressError(name) : null, found, family);
    });
}

function addressIn(hostname: string): string | undefined {
  const bare = hostname.replace(/^\[(.*)\]$/, '$1');
  return ipaddr.isValid(bare) ? bare : undefined;
}
