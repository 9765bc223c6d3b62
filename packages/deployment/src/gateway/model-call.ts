import type { ModelApi, UsageEntry } from '@harness-runtime/core';
import type { Usage } from '@harness-runtime/protocol';
import type { Endpoint } from '@harness-runtime/protocol/deployment';

/** Where a model call goes. Prices depend on all of it. */
export interface ModelTarget {
  endpointId: string;
  api: ModelApi;
  baseUrl: string;
  paidBy: UsageEntry['paidBy'];
  model: string;
}

export function targetOf<Name extends string | undefined>(
  { id: endpointId, api, baseUrl, tenant }: Endpoint,
  model: Name,
): Omit<ModelTarget, 'model'> & { model: Name } {
  return { endpointId, api, baseUrl, paidBy: tenant === undefined ? 'operator' : 'tenant', model };
}

/** One call that the gateway passed on, once it is over. It holds no prompt, reply or key. */
export interface ModelCall extends ModelTarget {
  tenant: string;
  conversationId: string;
  executionId: string;
  providerId: string;
  /** In milliseconds since 1970. */
  startedAt: number;
  endedAt: number;
  /** The endpoint's HTTP status. Absent when it never answered. */
  status?: number | undefined;
  /** It has `costUsd` only once the ledger has priced it. Absent when the endpoint refused the call. */
  usage?: Usage | undefined;
  /** True when the endpoint did not state all of `usage`, as when the call was cut off. */
  estimated: boolean;
}
