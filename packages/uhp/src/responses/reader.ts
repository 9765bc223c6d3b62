import { COLLECTIONS, recordsOf } from '@harness-runtime/deployment/internal';
import type { Execution } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import type { UhpContext } from '../context.ts';
import { insteadOf, notFound } from '../errors.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import { parseResponseId } from '../ids.ts';
import type { StreamEvent } from './event-schemas.ts';
import { ResponseFold } from './fold.ts';
import type { UhpResponse } from './response-schemas.ts';
import type { Segment } from './segment.ts';

/** One caller's view of the logs. */
export interface Scope {
  call: Call;
  context: UhpContext;
  harnesses: HarnessDirectory;
}

export interface Found {
  execution: Execution;
  segment: Segment;
  /** The response that follows its question, if that has been resolved. */
  next: Segment | undefined;
}

/** Throws `response_not_found`. */
export async function findResponse(scope: Scope, id: string, param?: string): Promise<Found> {
  const { executionId, part } = parseResponseId(id, param);
  const missing = notFound('response', id, param);
  const execution = await scope.call.runtime.getExecution(executionId).catch(insteadOf('NOT_FOUND', missing));
  const [segment, next] = (await readSegments(scope, execution)).slice(part);
  if (!segment || (await isDeleted(scope, id))) throw missing;
  return { execution, segment, next };
}

/** The responses of an execution, as they stood when that record of it was read. */
export async function readSegments(
  { call, harnesses }: Scope,
  execution: Pick<Execution, 'id' | 'lastSequence'>,
): Promise<Segment[]> {
  const segments: Segment[] = [];
  const fold = new ResponseFold(harnesses, (segment, { type }) => {
    if (type === 'response.created') segments.push(segment);
  });
  for await (const events of call.runtime.streamEventBatches(execution.id)) {
    for (const event of events) {
      fold.take(event);
      if (event.sequence === execution.lastSequence) return segments;
    }
  }
  return segments;
}

/** The events of a response that exists, from its first to its last, in the batches of the log. */
export async function* followResponse(
  { call, harnesses }: Scope,
  id: string,
  signal?: AbortSignal,
): AsyncGenerator<StreamEvent[]> {
  const told: StreamEvent[] = [];
  let isOver = false;
  const fold = new ResponseFold(harnesses, (segment, event) => {
    if (segment.id !== id) return;
    told.push(event);
    isOver = 'response' in event && event.response.status !== 'in_progress';
  });
  for await (const events of call.runtime.streamEventBatches(parseResponseId(id).executionId, { signal })) {
    for (const event of events) fold.take(event);
    if (told.length > 0) yield told.splice(0);
    if (isOver) return;
  }
}

/** The response once it has ended, or as it stands when the signal aborts. */
export async function awaitResponse(scope: Scope, id: string, signal: AbortSignal): Promise<UhpResponse> {
  try {
    for await (const events of followResponse(scope, id, signal)) {
      const last = events.at(-1);
      if (last && 'response' in last && last.response.status !== 'in_progress') return last.response;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return (await findResponse(scope, id)).segment.response();
}

/** A log is never changed, so a deleted response is one that is marked as no longer served. */
export function markDeleted({ call, context }: Scope, { execution, segment }: Found): Promise<void> {
  const deleted = recordsOf(context.store, COLLECTIONS.uhpDeletedResponses, call.caller.tenant);
  return deleted.save(segment.id, true, { conversationId: execution.conversationId });
}

export async function isDeleted({ call, context }: Scope, id: string): Promise<boolean> {
  return (
    (await recordsOf(context.store, COLLECTIONS.uhpDeletedResponses, call.caller.tenant).get(id)) === true
  );
}
