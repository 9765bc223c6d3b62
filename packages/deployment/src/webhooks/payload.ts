import type { Store } from '@harness-runtime/core';
import { createKeyedLock } from '@harness-runtime/host/internal';
import type { EventType, Execution, ExecutionEvent } from '@harness-runtime/protocol';
import {
  WEBHOOK_EVENT_TYPES,
  type WebhookDelivery,
  type WebhookPayload,
} from '@harness-runtime/protocol/deployment';
import { costOf, costOfText } from '@harness-runtime/server/internal';

type WebhookEvent = ExecutionEvent<Extract<WebhookPayload['type'], EventType>>;

const TYPES = new Set<string>(WEBHOOK_EVENT_TYPES);
/** Leaves 1 KiB of the promised 32 for the ids and the names of the fields. */
const DETAIL_BYTES = 31 * 1024;
/** No detail that fits costs more, so a larger one need not be written out to be measured. */
const MAX_COST_MS = costOfText(DETAIL_BYTES, DETAIL_BYTES / 2);
const TEXT_FIELDS = ['action', 'error', 'result', 'finalOutput'] as const;

/** An execution may be many megabytes, so a tenant's are read one at a time. */
const inTurn = createKeyedLock();

export function isWebhookEvent(event: ExecutionEvent): event is WebhookEvent {
  return TYPES.has(event.type);
}

/** A detail is whole or absent, so that nobody approves a command of which they saw only the start. */
export function payloadOf(event: WebhookEvent, execution: Execution): WebhookPayload {
  const {
    id: executionId,
    conversationId,
    providerId,
    metadata,
    error,
    usage,
    check,
    result,
    finalOutput,
    finalOutputTruncated,
  } = execution;
  const action = event.type === 'action.required' ? event.data : undefined;
  const details = action
    ? { metadata, action }
    : { check, metadata, error, usage, finalOutputTruncated, result, finalOutput };
  const kept: Record<string, unknown> = {};
  const omitted: string[] = [];
  let room = DETAIL_BYTES;
  for (const [name, value] of Object.entries(details)) {
    if (value === undefined) continue;
    const bytes =
      costOf(value, MAX_COST_MS) > MAX_COST_MS ? Infinity : Buffer.byteLength(JSON.stringify(value));
    if (bytes > room) omitted.push(name);
    else {
      kept[name] = value;
      room -= bytes;
    }
  }
  return {
    // A receiver of `action.required` puts it to a person, who cannot answer for the application.
    type: action?.kind === 'tool' ? 'tool.required' : event.type,
    timestamp: event.time,
    data: {
      executionId,
      conversationId,
      providerId,
      sequence: event.sequence,
      ...(action && { actionId: action.id }),
      ...kept,
      ...(omitted.length > 0 && { omitted }),
    },
  };
}

/** As a delivery is kept once it has failed. It may outlive its conversation, so it holds nothing that was said there. */
export function withoutText(payload: WebhookPayload): WebhookPayload {
  const said = TEXT_FIELDS.filter((name) => payload.data[name] !== undefined);
  if (said.length === 0) return payload;
  const data = { ...payload.data, omitted: [...(payload.data.omitted ?? []), ...said] };
  for (const name of said) delete data[name];
  return { ...payload, data };
}

/** With the text that `withoutText` took, read from the log again for as long as that is there. */
export async function withText(
  store: Store,
  tenant: string,
  { payload: kept, attempts }: WebhookDelivery,
): Promise<WebhookPayload> {
  const { executionId, providerId, sequence, omitted } = kept.data;
  // What is omitted before the first failure is too large, and would be omitted again.
  if (attempts === 0 || !TEXT_FIELDS.some((name) => omitted?.includes(name))) return kept;
  return inTurn(tenant, async () => {
    const execution = await store.getExecution(tenant, executionId);
    const [event] = await store.readEvents(tenant, executionId, sequence - 1, 1);
    // A fallback may have taken the execution over since the event.
    return execution && event && isWebhookEvent(event)
      ? payloadOf(event, { ...execution, providerId })
      : kept;
  });
}
