import type { Turn, TurnResult } from '@harness-runtime/core';
import {
  type Action,
  type ActionResponse,
  type ExecutionEvent,
  type Problem,
  ProtocolError,
} from '@harness-runtime/protocol';
import { clip, messageOf } from '@harness-runtime/util/internal';
import type { Peer } from './peer.ts';

const MAX_REASON_LENGTH = 4096;

/**
 * Passes an execution of the other server on to a turn, and the turn's answers and cancel back, until it ends.
 * The SDK's stream reconnects by cursor, so no event is lost or comes twice.
 */
export async function follow(peer: Peer, id: string, turn: Turn, closed: AbortSignal): Promise<TurnResult> {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, closed]);
  const pending = new Map<string, AbortController>();
  let failure: Problem = {
    code: 'PROVIDER_ERROR',
    message: `The execution was cancelled on ${peer.origin}.`,
  };
  // One that does not arrive is made up for when the conversation next opens.
  const cancel = (): void => void peer.client.cancelExecution(id).catch(() => {});

  async function answer(action: Action): Promise<void> {
    const settled = new AbortController();
    pending.set(action.id, settled);
    const response = await responseTo(action, turn, settled.signal);
    // A stopped turn refuses every action, and the agent would hear that as a denial and go on.
    if (turn.signal.aborted || settled.signal.aborted) return;
    await peer.retryingClient.respondToAction(id, action.id, response, { signal }).catch((error) => {
      const isLate = error.code === 'ACTION_ALREADY_RESOLVED' || error.code === 'INVALID_STATE';
      if (!isLate) over.abort(error);
    });
  }

  turn.signal.addEventListener('abort', cancel);
  if (turn.signal.aborted) cancel();
  try {
    for await (const event of peer.retryingClient.streamEvents(id, { signal })) {
      if (event.type === 'run.completed')
        return event.data.result === undefined ? {} : { result: event.data.result };
      if (event.type === 'run.failed') {
        failure = event.data.error;
        break;
      }
      if (event.type === 'action.required') void answer(event.data);
      else if (event.type === 'action.responded' || event.type === 'action.withdrawn') {
        pending.get(event.data.actionId)?.abort();
        pending.delete(event.data.actionId);
      } else await passOn(event, turn, peer);
    }
  } catch (error) {
    cancel();
    // Not as unavailable: the work may be going on there, so no fallback should begin it again.
    const message = `Lost the execution ${id} on ${peer.origin}: ${messageOf(error)}`;
    throw new ProtocolError('PROVIDER_ERROR', message, { cause: error });
  } finally {
    turn.signal.removeEventListener('abort', cancel);
    over.abort();
  }
  throw new ProtocolError(failure.code, failure.message, { details: failure.details });
}

async function responseTo(action: Action, turn: Turn, signal: AbortSignal): Promise<ActionResponse> {
  const options = { title: action.title, description: action.description, signal };
  if (action.kind === 'input') {
    const value = await turn.ask(action.payload.questions, options);
    return value ? { value } : { approved: false };
  }
  const approval = await turn.requestApproval(action.payload, options);
  return approval.approved ? approval : { approved: false, reason: clip(approval.reason, MAX_REASON_LENGTH) };
}

async function passOn(event: ExecutionEvent, turn: Turn, { origin }: Peer): Promise<void> {
  switch (event.type) {
    case 'output.text.delta':
    case 'output.text.done':
    case 'output.reasoning.delta':
    case 'tool.started':
    case 'tool.output.delta':
    case 'tool.completed':
    case 'plan.updated':
    case 'usage.updated':
    case 'notice':
    case 'provider.event':
      return turn.emit(event);
    case 'artifact.created': {
      // Its `uri` and metadata would be read here as naming bytes of this server.
      const { name, mediaType, uri } = event.data;
      const metadata = { remote: { origin, ...(uri && { uri }) } };
      return turn.emit({ type: event.type, data: { name, mediaType, metadata } });
    }
  }
}
