import { isIP } from 'node:net';
import { ProtocolError } from '@harness-runtime/protocol';
import ipaddr from 'ipaddr.js';
import { isPrivateAddress } from '../private-address.ts';

export const LOOPBACK = '127.0.0.1';

export interface Destination {
  /** As a URL spells it, but with no brackets and no final dot. */
  host: string;
  port: number;
}

interface Entry {
  host: string;
  subdomains: boolean;
  port: number | undefined;
}

/** What a sandbox with a network of its own may reach. */
export interface NetworkRule {
  anyPublic: boolean;
  entries: readonly Entry[];
  /** A further rule, which every address must pass too. */
  within?: NetworkRule;
}

const ENTRY = /^(\*\.)?([\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*\.?|\[[\da-f:.]+\])(?::(\d{1,5}))?$/iu;
const FIRST_UNPRIVILEGED_PORT = 1024;
/** Where clouds serve a machine's credentials outside the link-local range: AWS over IPv6, and Alibaba. */
const METADATA = ['fd00:ec2::254', '100.100.100.200'];

export function parseRule(
  setting: 'public' | 'none' | readonly string[],
  name = 'sandbox.network',
): NetworkRule {
  const given = typeof setting === 'string' ? [setting].filter((word) => word === 'public') : setting;
  // Or `Public` would name a host.
  const words = given.map((word) => word.replace(/^(public|open|none)$/i, (known) => known.toLowerCase()));
  return {
    anyPublic: words.includes('public'),
    entries: words.filter((word) => word !== 'public').map((word) => parseEntry(word, name)),
  };
}

function parseEntry(entry: string, setting: string): Entry {
  const invalid = (remedy: string): ProtocolError =>
    new ProtocolError('VALIDATION_ERROR', `${setting} cannot take ${JSON.stringify(entry)}. ${remedy}`);
  if (entry === 'open' || entry === 'none') throw invalid('Write it alone, and not in a list.');
  // A URL parser would read it as an IPv4 address.
  if (/^\d+$/.test(entry)) throw invalid(`A port needs its host, as in 127.0.0.1:${entry}.`);
  const [, wildcard, name = '', digits] = ENTRY.exec(entry) ?? [];
  const spelled = destinationOf(`http://${name}`)?.host;
  const port = digits === undefined ? undefined : Number(digits);
  if (!spelled || (wildcard && isIP(spelled)) || port === 0 || (port ?? 0) > 65_535)
    throw invalid('Write public, or a host such as example.com, *.example.com or 10.0.0.5:8080.');
  const host = wildcard ? spelled : withoutAlias(spelled);
  if (host === LOOPBACK && (port ?? 0) < FIRST_UNPRIVILEGED_PORT)
    throw invalid(`Give it a port of ${FIRST_UNPRIVILEGED_PORT} or more.`);
  return { host, subdomains: wildcard !== undefined, port };
}

export function destinationOf(url: string): Destination | undefined {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') return undefined;
  const port = Number(parsed.port || (parsed.protocol === 'http:' ? 80 : 443));
  return { host: parsed.hostname.replace(/^\[|\]$|\.$/g, ''), port };
}

export function authorityOf({ host, port }: Destination): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function withoutAlias(host: string): string {
  return host === 'localhost' ? LOOPBACK : host;
}

/** Inside, such a host is the conversation's own. */
export function isLoopback(host: string): boolean {
  if (!isIP(host)) return host === 'localhost' || host.endsWith('.localhost');
  return host === '0.0.0.0' || host === '::' || ipaddr.process(host).range() === 'loopback';
}

/** The rule, and the host of this URL as if it were listed. */
export function including(rule: NetworkRule, url = ''): NetworkRule {
  const added = destinationOf(url);
  if (!added) return rule;
  const entry = { host: withoutAlias(added.host), subdomains: false, port: added.port };
  return { ...rule, entries: [...rule.entries, entry] };
}

/** The ports of this machine's loopback that appear inside. */
export function loopbackPorts({ entries }: NetworkRule): number[] {
  const ports = entries.flatMap(({ host, port = 0 }) => (host === LOOPBACK ? port : []));
  return [...new Set(ports)].filter((port) => port >= FIRST_UNPRIVILEGED_PORT);
}

export function listedAs(rule: NetworkRule, { host, port }: Destination): 'itself' | 'subdomain' | undefined {
  const entries = rule.entries.filter((entry) => (entry.port ?? port) === port);
  if (entries.some((entry) => !entry.subdomains && withoutAlias(host) === entry.host)) return 'itself';
  return entries.some((entry) => entry.subdomains && host.endsWith(`.${entry.host}`))
    ? 'subdomain'
    : undefined;
}

/**
 * Whether the operator means this name to lead to a private address. Strangers may own subdomains, as under a cloud's
 * domain, so a wildcard counts only beside `public`, where it can mean nothing else.
 */
export function isNamedAsPrivate(rule: NetworkRule, destination: Destination): boolean {
  const listed = listedAs(rule, destination);
  return listed === 'itself' || (listed === 'subdomain' && rule.anyPublic);
}

/** What can be told before the name is resolved. */
export function mayTry(rule: NetworkRule, destination: Destination): boolean {
  const { host } = destination;
  if (isLoopback(host)) return listedAs(rule, destination) === 'itself';
  if (listedAs(rule, destination)) return true;
  return rule.anyPublic && !(isIP(host) && isPrivateAddress(host));
}

/** Judges an address of a destination that `mayTry` has passed. No name opens loopback or a metadata service. */
export function mayUse(rule: NetworkRule, destination: Destination, address: string): boolean {
  if (rule.within && !mayUse(rule.within, destination, address)) return false;
  if (!isPrivateAddress(address) || listedAs(rule, { host: address, port: destination.port })) return true;
  const parsed = ipaddr.process(address);
  const isMachinesOwn =
    ['loopback', 'unspecified', 'linkLocal', 'rfc6052'].includes(parsed.range()) ||
    METADATA.includes(parsed.toString());
  return !isMachinesOwn && isNamedAsPrivate(rule, destination);
}
