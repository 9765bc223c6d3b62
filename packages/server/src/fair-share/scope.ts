import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Caller, Runtime, TenantRuntime } from '@harness-runtime/core';
import type { Pace } from '@harness-runtime/core/internal';
import { costOf, MAX_SHORT_STEP_MS } from './cost.ts';
import { writeJson } from './json-steps.ts';
import { LoopShare, type TenantShare } from './loop-share.ts';

/** The runtime as one caller of a server sees it. */
export interface ScopedRuntime extends TenantRuntime {
  /** @internal The tenant's share of the event loop. */
  readonly share: TenantShare;
}

const sharesByRuntime = new WeakMap<Runtime['forTenant'], LoopShare>();

/** All that serves one runtime has the same shares. Whoever has charged work to some already gives them in the first call. */
export function sharesOf(runtime: Pick<Runtime, 'forTenant'>, given?: LoopShare): LoopShare {
  const shares = sharesByRuntime.get(runtime.forTenant) ?? given ?? new LoopShare();
  sharesByRuntime.set(runtime.forTenant, shares);
  return shares;
}

/** The runtime for one caller, whose work is held to the tenant's share. */
export function scope(runtime: Pick<Runtime, 'forTenant'>, caller: Caller): ScopedRuntime {
  const share = sharesOf(runtime).of(caller.tenant);
  const scoped = runtime.forTenant(caller.tenant, { ...caller, pace: paceOf(share) });

  /** One request may go through any number of pages, so it waits off each that may have been a long step. */
  async function waitedOff<Page>(page: Page): Promise<Page> {
    if (isLong(page)) await share.waitForTurn('underWay', Number.POSITIVE_INFINITY);
    return page;
  }

  return {
    ...scoped,
    share,
    listConversations: (query) => scoped.listConversations(query).then(waitedOff),
    listExecutions: (query) => scoped.listExecutions(query).then(waitedOff),
  };
}

export function paceOf(share: TenantShare): Pace {
  return {
    tenant: share.tenant,
    costOf,
    spend: share.spend,
    async digest(value) {
      // Checking and copying a large request has just taken a long step.
      if (isLong(value)) await nextTurn();
      const hash = createHash('sha256');
      await writeJson(value, share, (text) => hash.update(text), { isCanonical: true });
      return hash.digest('base64url');
    },
  };
}

function isLong(value: unknown): boolean {
  return costOf(value, MAX_SHORT_STEP_MS) > MAX_SHORT_STEP_MS;
}
