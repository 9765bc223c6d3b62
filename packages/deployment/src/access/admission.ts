import type { Provider } from '@harness-runtime/core';
import type { Admission, Gateway } from '@harness-runtime/core/internal';
import { hasNoAgent } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { DeploymentOptions } from '../options.ts';
import { grantOf, OPERATOR_TENANT } from './grants.ts';

type Refusal = 'FORBIDDEN' | 'PROVIDER_UNAVAILABLE';

const COMMAND = 'a check or a setup command';

/** Keeps tenants from a harness that no sandbox would confine, and from an account that the operator signed in to. */
export function createAdmission(
  { host, grants, role }: Pick<DeploymentOptions, 'host' | 'grants' | 'role'>,
  gateway: Pick<Gateway, 'serves'>,
): Admission {
  function requireSandbox(provider: Provider, code: Refusal): void {
    const { id, topologies } = provider.manifest;
    if (!hasNoAgent(provider) && topologies.some((each) => each !== 'remote'))
      requireSandboxFor(`an agent of ${id}`, code);
  }

  function requireSandboxFor(what: string, code: Refusal): void {
    if (host.sandbox) return;
    throw new ProtocolError(
      code,
      `This server has no sandbox, so ${what} could read its keys, and only the operator may run one. The operator must make the sandbox work: harness doctor says how.`,
      { details: { setting: 'sandbox.mode' } },
    );
  }

  async function requireGrant(
    tenant: string,
    { manifest, settings }: Provider,
    code: Refusal,
  ): Promise<void> {
    const harnessId = await settings?.signIn?.();
    if (harnessId === undefined || grantOf(grants, tenant).logins?.includes(harnessId)) return;
    const setting = `tenants.grants.${tenant}.logins`;
    throw new ProtocolError(
      code,
      `Provider ${manifest.id} would run on the operator's own account, whose credentials an agent can read. The operator must give it an endpoint, or add ${harnessId} to ${setting}.`,
      { details: { setting } },
    );
  }

  return {
    async admit({ tenant, admin }, wanted) {
      const { provider } = wanted;
      // A worker knows the tenant and not the key, so the operator's lesser keys and tokens are judged here alone.
      if (tenant === OPERATOR_TENANT) return admin ? undefined : requireSandbox(provider, 'FORBIDDEN');
      // The sandbox and the sign-ins that count are the worker's.
      if (role === 'api') return;
      requireSandbox(provider, 'FORBIDDEN');
      if (provider.settings?.signIn && !(await gateway.serves(wanted)))
        await requireGrant(tenant, provider, 'FORBIDDEN');
    },
    async confirm(tenant, provider, hasEndpoint) {
      if (tenant === OPERATOR_TENANT) return;
      requireSandbox(provider, 'PROVIDER_UNAVAILABLE');
      if (!hasEndpoint) await requireGrant(tenant, provider, 'PROVIDER_UNAVAILABLE');
    },
    async admitCommands({ tenant, admin }) {
      if (tenant === OPERATOR_TENANT ? !admin : role !== 'api') requireSandboxFor(COMMAND, 'FORBIDDEN');
    },
    async confirmCommands(tenant) {
      if (tenant !== OPERATOR_TENANT) requireSandboxFor(COMMAND, 'PROVIDER_UNAVAILABLE');
    },
  };
}
