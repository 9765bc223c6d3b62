import { ProtocolError, type Route } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES as ROUTES } from '@harness-runtime/protocol/deployment';
import type { Admission, Call } from '@harness-runtime/server';
import { beingErased, type TenantGate } from './gate.ts';

/** The admission, with its request and its streams known to the gate. `hasClosed` dates from before it was looked up. */
export function gated(
  gate: TenantGate,
  route: Route,
  admission: Admission,
  hasClosed: (tenant: string) => boolean,
): Admission {
  const { tenant, review = (call: Call): Call => call } = admission;

  /** A body may be held back until the erasure is over. */
  function assertAdmitted(): void {
    if (hasClosed(tenant)) throw beingErased(tenant);
  }

  async function answer(call: Call, handle: (call: Call) => Promise<unknown>): Promise<unknown> {
    const named = tenantWrittenTo(route, call);
    if (named === undefined) return handle(call);
    return gate.during(named, async () => {
      if (!(await gate.isClosed(named))) return handle(call);
      const message = `The tenant ${named} is being erased. Try again once GET /v1/erasures says that it is done.`;
      throw new ProtocolError('INVALID_STATE', message);
    });
  }

  return {
    ...admission,
    review(call) {
      assertAdmitted();
      return review(call);
    },
    around: (call, handle) =>
      gate.during(tenant, (revoked) => {
        assertAdmitted();
        return answer({ ...call, revoked }, handle);
      }),
    onLapse(end) {
      if (hasClosed(tenant)) end();
      const stops = [gate.watch(tenant, end), admission.onLapse?.(end)];
      return () => {
        for (const stop of stops) stop?.();
      };
    },
  };
}

/** An admin may store something for another tenant, such as a key. */
function tenantWrittenTo(route: Route, { caller, parameters, body, query }: Call): string | undefined {
  if (!caller.admin || route.method === 'GET') return undefined;
  if (route === ROUTES.saveTenant || route === ROUTES.updateTenant) return parameters.id;
  const names = [body, query].map((given) => (given as { tenant?: unknown } | null | undefined)?.tenant);
  return names.find((name) => typeof name === 'string');
}
