import { randomUUID } from 'node:crypto';
import { type Capability, type RuntimeInfo, supports } from '@harness-runtime/protocol';
import type { Case } from '../suite.ts';
import { Api, type Target } from './api.ts';

/** What no portable route can make. A case that needs one of these is skipped without it. */
export interface Fixtures {
  /** The key of a tenant other than that of `apiKey`. */
  otherTenantApiKey?: string | undefined;
  /** An environment of the tenant whose setup succeeds in an empty workspace. */
  environmentId?: string | undefined;
  /** One whose setup always fails. */
  failingEnvironmentId?: string | undefined;
  /** A repository with a commit, which the tenant may clone. */
  gitUrl?: string | undefined;
  /** A provider that takes an endpoint. */
  endpointProviderId?: string | undefined;
  /** An endpoint on which that provider answers a greeting. */
  endpointId?: string | undefined;
  /** One that refuses its key. */
  failingEndpointId?: string | undefined;
}

export interface Server extends Fixtures {
  target: Target;
  runtime: RuntimeInfo;
}

export type ServerCase = Case<Server>;

export function serverCase(
  name: string,
  rules: string[],
  run: (api: Api, server: Server) => Promise<void>,
  skip?: (server: Server) => string | undefined,
): ServerCase {
  return {
    name,
    rules,
    run: (context) => run(new Api(context.target, context), context),
    ...(skip && { skip }),
  };
}

/** A valid id, key or name that no server holds yet. */
export function unique(): string {
  return `conformance_${randomUUID()}`;
}

export function needsOtherTenant({ otherTenantApiKey }: Server): string | undefined {
  return otherTenantApiKey === undefined ? 'no key of a second tenant was given' : undefined;
}

export function mockHas({ runtime }: Server, capability: Capability): boolean {
  return runtime.providers.some((manifest) => manifest.id === 'mock' && supports(manifest, capability));
}

export function needsCapability(...wanted: Capability[]): (server: Server) => string | undefined {
  return (server) => {
    const lacking = wanted.find((capability) => !mockHas(server, capability));
    return lacking && `the provider mock lacks ${lacking}`;
  };
}

export function needsFeature(feature: string): (server: Server) => string | undefined {
  return ({ runtime }) =>
    runtime.features.includes(feature) ? undefined : `the server does not list the feature ${feature}`;
}

/** Skips a case that has to pass a limit of the server, when that would take too much memory. */
export function needsLimitWithin(name: string, most: number): (server: Server) => string | undefined {
  return ({ runtime }) =>
    (runtime.limits[name] ?? 0) > most ? `the suite cannot pass a limits.${name} above ${most}` : undefined;
}
