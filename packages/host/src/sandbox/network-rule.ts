import { isIP } from 'node:net';
import { ProtocolError } from '@harness-runtime/protocol';

export const LOOPBACK = '127.0.0.1';

interface Destination {
  /** As a URL spells it, but with no brackets and no final dot. */
  host: string;
  port: number;
}

/** What a sandbox with a network of its own may reach. The empty list is the rule `none`. */
export type AllowList = readonly { host: string; subdomains: boolean; port: number | undefined }[];

const ENTRY = /^(\*\.)?([\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*\.?|\[[\da-f:.]+\])(?::(\d{1,5}))?$/iu;
const FIRST_UNPRIVILEGED_PORT = 1024;

export function parseAllowList(entries: readonly string[]): AllowList {
  return entries.map((entry) => {
    const [, wildcard, name = '', digits] = ENTRY.exec(entry) ?? [];
    const host = destinationOf(`http://${name}`)?.host;
    const port = digits === undefined ? undefined : Number(digits);
    if (!host || (wildcard && isIP(host)) || port === 0 || (port ?? 0) > 65_535)
      throw invalid(entry, 'Write a host such as example.com, *.example.com or 10.0.0.5:8080.');
    if (host === LOOPBACK && (port ?? 0) < FIRST_UNPRIVILEGED_PORT)
      throw invalid(entry, `Give it a port of ${FIRST_UNPRIVILEGED_PORT} or more.`);
    return { host, subdomains: wildcard !== undefined, port };
  });
}

function invalid(entry: string, remedy: string): ProtocolError {
  const message = `sandbox.network cannot take ${JSON.stringify(entry)}. ${remedy}`;
  return new ProtocolError('VALIDATION_ERROR', message);
}

export function destinationOf(url: string): Destination | undefined {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') return undefined;
  const port = Number(parsed.port || (parsed.protocol === 'http:' ? 80 : 443));
  return { host: parsed.hostname.replace(/^\[|\]$|\.$/g, ''), port };
}

export function isListed(list: AllowList, { host, port }: Destination): boolean {
  return list.some(
    (entry) =>
      (entry.port ?? port) === port &&
      (entry.subdomains ? host.endsWith(`.${entry.host}`) : host === entry.host),
  );
}

export function mayReach(list: AllowList, url: string): boolean {
  const destination = destinationOf(url);
  if (!destination) return false;
  // Inside, this name is the sandbox's own loopback, where only the listed ports lead out.
  const host = destination.host === 'localhost' ? LOOPBACK : destination.host;
  return isListed(list, { host, port: destination.port });
}
