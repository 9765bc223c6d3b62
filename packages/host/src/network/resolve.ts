import dns from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';

/** One answer can hold thousands, and each is judged on the event loop. */
const MAX_OF_A_FAMILY = 8;

/**
 * Gives at least one address, or throws. It asks DNS and not the system's resolver, whose two threads a tenant's slow
 * name server could take from every other connection of this process.
 */
export async function askDns(hostname: string): Promise<string[]> {
  const resolver = new dns.Resolver({ timeout: 2000, tries: 2 });
  resolver.setServers(dns.getServers());
  const queries = [resolver.resolve4(hostname), resolver.resolve6(hostname)] as const;
  const answers = await Promise.allSettled(queries);
  const addresses = answers.flatMap((answer) =>
    answer.status === 'fulfilled' ? answer.value.slice(0, MAX_OF_A_FAMILY) : [],
  );
  return addresses.length > 0 ? addresses : queries[0];
}

/** Empty for a name that does not resolve. Only a name that the operator chose is left to the system's resolver. */
export async function addressesOf(host: string, isOperators: boolean): Promise<string[]> {
  if (isIP(host)) return [host];
  if (isOperators)
    return (await dns.lookup(host, { all: true }).catch(() => [])).map(({ address }) => address);
  const pinned = await inHostsFile(host);
  return pinned.length > 0 ? pinned : askDns(host).catch(() => []);
}

async function inHostsFile(host: string): Promise<string[]> {
  const text = (await readFile('/etc/hosts', 'utf8').catch(() => '')).toLowerCase();
  if (!text.includes(host)) return [];
  return text.split('\n').flatMap((line) => {
    const [address = '', ...names] = line.includes(host) ? line.replace(/#.*/, '').trim().split(/\s+/) : [];
    return isIP(address) && names.includes(host) ? [address] : [];
  });
}
