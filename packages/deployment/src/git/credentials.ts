import type { Caller } from '@harness-runtime/core';
import { DEPLOYMENT_ROUTES } from '@harness-runtime/protocol/deployment';
import { grantOf, OPERATOR_TENANT } from '../access/grants.ts';
import type { DeploymentOptions, GitCredentials } from '../options.ts';

type Options = Pick<DeploymentOptions, 'gitCredentials' | 'grants'>;

/** Gives the operator's credentials with the longest `url` that covers an address, of those that the caller may use. */
export type FindCredentials = (
  url: string,
  caller: Caller,
) => (GitCredentials & { name: string }) | undefined;

/** A server could read these as a way out of the folder. */
const AMBIGUOUS_PATH = /%(2f|5c|2e|25)|;/i;

export function operatorCredentials({ gitCredentials = {}, grants }: Options): FindCredentials {
  const all = Object.entries(gitCredentials).map(([name, each]) => ({
    ...each,
    name,
    url: prefixOf(name, each),
  }));
  all.sort((a, b) => b.url.length - a.url.length);
  for (const [tenant, grant] of Object.entries(grants ?? {})) {
    const stray = grant.gitCredentials?.find((name) => !Object.hasOwn(gitCredentials, name));
    if (stray !== undefined)
      throw new TypeError(
        `The git credentials ${stray} are granted to the tenant ${tenant}, but are not under git.credentials.`,
      );
  }
  return (address, { tenant, admin }) => {
    const url = URL.parse(address);
    if (!url || AMBIGUOUS_PATH.test(url.pathname)) return undefined;
    const folder = asFolder(url);
    const isOwner = admin || tenant === OPERATOR_TENANT;
    return all.find(
      (each) =>
        folder.startsWith(each.url) &&
        (isOwner || grantOf(grants, tenant).gitCredentials?.includes(each.name)),
    );
  };
}

function prefixOf(name: string, { url: given, username, password }: GitCredentials): string {
  const url = /^https?:\/\/[^@?#*]+$/.test(given) && URL.parse(given);
  if (!url)
    throw new TypeError(`The url of the git credentials ${name} must look like https://github.com/acme.`);
  if (!DEPLOYMENT_ROUTES.fetchConversation.body.safeParse({ credentials: { username, password } }).success)
    throw new TypeError(
      `The user name and the password of the git credentials ${name} must each be one line.`,
    );
  return asFolder(url);
}

/** So that `/acme` covers `/acme/app` and `/acme.git`, and not `/acme-rival`. */
function asFolder({ origin, pathname }: URL): string {
  return `${origin}${pathname.replace(/(\.git)?\/*$/, '')}/`;
}
