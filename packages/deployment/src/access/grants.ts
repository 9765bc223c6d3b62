import { DEFAULT_TENANT } from '@harness-runtime/core/internal';
import type { DeploymentOptions, Grant } from '../options.ts';

/** The tenant of the operator's key. Plain roots and signed-in accounts are its own, and others need a grant. */
export const OPERATOR_TENANT = DEFAULT_TENANT;

export function grantOf(grants: DeploymentOptions['grants'], tenant: string): Grant {
  return (grants && Object.hasOwn(grants, tenant) && grants[tenant]) || {};
}
