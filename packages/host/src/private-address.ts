import os from 'node:os';
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** True for all but an ordinary public address of another machine, and so for text that is no address. */
export function isPrivateAddress(ip: string): boolean {
  if (!ipaddr.isValid(ip)) return true;
  const address = ipaddr.process(ip);
  if (address.kind() === 'ipv6') {
    // A network with no IPv4 reaches every IPv4 host through this prefix, so the host that it carries decides.
    if (address.match(NAT64)) return isPrivateAddress(address.toByteArray().slice(12).join('.'));
    if (!address.match(GLOBAL_IPV6)) return true;
  }
  if (address.range() !== 'unicast') return true;
  const bytes = address.toByteArray().join();
  return Object.values(os.networkInterfaces())
    .flatMap((each) => each ?? [])
    .some((own) => ipaddr.process(own.address).toByteArray().join() === bytes);
}
