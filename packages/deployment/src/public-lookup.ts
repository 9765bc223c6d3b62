import { isIP, type LookupFunction } from 'node:net';
import { addressesOf, askDns, isPrivateAddress } from '@harness-runtime/host/internal';
import ipaddr from 'ipaddr.js';

const LOCALHOST = /(?:^|\.)localhost\.?$/i;

export class PrivateAddressError extends Error {
  constructor(hostname: string) {
    super(`${hostname} is a private address, or resolves to one.`);
  }
}

/**
 * Whether the host of a URL is a private address, or a name that resolves to one. False for a name
 * that does not resolve. The answer may differ by the time of a connection: `publicOnly` leaves no such gap.
 */
export async function resolvesToPrivate(hostname: string): Promise<boolean> {
  if (LOCALHOST.test(hostname)) return true;
  return (await addressesOf(addressIn(hostname) ?? hostname, false)).some(isPrivateAddress);
}

/** The addresses of a host, if all are public, and else a `PrivateAddressError`. */
export async function publicAddressesOf(hostname: string): Promise<string[]> {
  if (LOCALHOST.test(hostname)) throw new PrivateAddressError(hostname);
  const literal = addressIn(hostname);
  const addresses = literal === undefined ? await askDns(hostname) : [literal];
  if (addresses.some(isPrivateAddress)) throw new PrivateAddressError(hostname);
  return addresses;
}

/** The `lookup` for a socket to this host, which checks the very addresses that the socket will use. */
export function publicOnly(hostname: string): LookupFunction {
  // A socket does not look a literal up.
  const literal = addressIn(hostname);
  if (literal !== undefined && isPrivateAddress(literal)) throw new PrivateAddressError(hostname);
  return (name, { all }, callback) => {
    publicAddressesOf(name).then(
      (addresses) => {
        const found = addresses.map((address) => ({ address, family: isIP(address) }));
        callback(null, all ? found : (addresses[0] ?? ''), found[0]?.family);
      },
      (error) => callback(error, ''),
    );
  };
}

function addressIn(hostname: string): string | undefined {
  const bare = hostname.replace(/^\[(.*)\]$/, '$1');
  return ipaddr.isValid(bare) ? bare : undefined;
}
