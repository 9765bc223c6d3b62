import { ProtocolError } from '@harness-runtime/protocol';
import { resolvesToPrivate } from '../public-lookup.ts';

/** Git talks to a remote outside the sandbox, with the server's network and its user's ssh keys, which are not a tenant's to use. */
export async function admitHost(
  url: string,
  gitHosts: readonly string[],
): Promise<{ isPublicOnly: boolean }> {
  const isHttps = url.startsWith('https://');
  const host = /^https?:\/\//.test(url)
    ? URL.parse(url)?.hostname
    : /^(?:ssh:\/\/)?(?:[^@/:]*@)?([^@/:]+)[:/][^@]*$/.exec(url)?.[1];
  if (host !== undefined && gitHosts.some((listed) => listed.toLowerCase() === host.toLowerCase()))
    return { isPublicOnly: false };
  // What is not a URL at all is refused by the clone, which says why.
  if (/^[^:]*$|^\w+::/.test(url)) return { isPublicOnly: true };
  if (isHttps && (host === undefined || !(await resolvesToPrivate(host)))) return { isPublicOnly: true };
  throw new ProtocolError(
    'FORBIDDEN',
    "Only an admin may reach a repository by ssh, by plain http or at a private address. Use a public https URL, or have the host added to workspaces.gitHosts in the server's config file.",
  );
}
