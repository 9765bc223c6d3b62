import type { Execution, ExecutionEvent } from '@harness-runtime/protocol';
import { WEBHOOK_EVENT_TYPES, type WebhookPayload } from '@harness-runtime/protocol/deployment';

type WebhookEvent = ExecutionEvent<WebhookPayload['type']>;

const TYPES = new Set<string>(WEBHOOK_EVENT_TYPES);
/** Leaves 1 KiB of the promised 32 for the ids and the names of the fields. */
const DETAIL_BYTES = 31 * 1024;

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
    result,
    finalOutput,
  } = execution;
  const action = event.type === 'action.required' ? event.data : undefined;
  const details = action ? { metadata, action } : { metadata, error, usage, result, finalOutput };
  const kept: Record<string, unknown> = {};
  const omitted: string[] = [];
  let room = DETAIL_BYTES;
  for (const [name, value] of Object.entries(details)) {
    if (value === undefined) continue;
    const bytes = Buffer.byteLength(JSON.stringify(value));
    if (bytes > room) omitted.push(name);
    else {
      kept[name] = value;
      room -= bytes;
    }
  }
  return {
    type: event.type,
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
