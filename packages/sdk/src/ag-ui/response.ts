import {
  type Execution,
  type Input,
  ProtocolError,
  type RuntimeApi,
  validateRequest,
} from '@harness-runtime/protocol';
import { ExecutionReader } from '../adapters/execution-reader.ts';
import { problemResponse, refusalOf, sseResponse } from '../adapters/sse-response.ts';
import { type AdapterOptions, latestExecution, refuse, startTurn } from '../adapters/turns.ts';
import { resumeRun } from './interrupts.ts';
import { RunEvents } from './run-events.ts';
import { heldLengths, inputOfMessage, type RunInput, RunInputSchema } from './run-input.ts';

/**
 * Answers the parsed body of an AG-UI request with a stream of AG-UI events. A user's message starts an execution,
 * `resume` answers its actions, and any other request joins the conversation's latest execution.
 *
 * @example
 * return agUiResponse(client, await request.json(), { conversationId, providerId: 'codex' });
 */
export async function agUiResponse(
  api: RuntimeApi,
  body: unknown,
  options: AdapterOptions,
): Promise<Response> {
  let input: RunInput;
  try {
    input = validateRequest(RunInputSchema, body);
  } catch (error) {
    return problemResponse(error);
  }
  const ids = { threadId: input.threadId, runId: input.runId };
  const opened = await openRun(api, input, options).catch(refusalOf);

  return sseResponse(async function* (signal) {
    const metadata =
      opened instanceof ExecutionReader ? { harness: { executionId: opened.executionId } } : undefined;
    yield { type: 'RUN_STARTED', ...ids, protocolVersion: '1.0', metadata };
    try {
      if (!(opened instanceof ExecutionReader)) throw opened;
      yield* new RunEvents(opened, heldLengths(input.messages)).read(ids, signal);
    } catch (error) {
      const { code, message } = refusalOf(error);
      yield { type: 'RUN_ERROR', code, message };
    }
  });
}

async function openRun(
  api: RuntimeApi,
  { messages, resume }: RunInput,
  options: AdapterOptions,
): Promise<ExecutionReader> {
  if (resume?.length) return resumeRun(api, options.conversationId, resume);
  const latest = await latestExecution(api, options.conversationId);
  const message = messages.at(-1);
  if (message?.role !== 'user')
    return new ExecutionReader(
      api,
      latest?.id ?? refuse('Nothing has run here yet. Send a message of the user.'),
    );

  const input = inputOfMessage(message);
  if (!latest?.pendingActions.length) return startTurn(api, options, input, message.id);
  // The client left before it heard anything, and asks again.
  const hasHeard = [...heldLengths(messages).keys()].some((id) => id.startsWith(`${latest.id}:`));
  if (!hasHeard && outlineOf(latest.input) === outlineOf(input)) return new ExecutionReader(api, latest.id);
  throw new ProtocolError(
    'INVALID_STATE',
    'The thread has open interrupts. Answer them with resume; a run without the new message lists them again.',
  );
}

/** What is alike in an input as it was sent and as it is recorded, where a file has an id in place of its bytes. */
function outlineOf(input: Input | Execution['input']): string {
  if (typeof input === 'string') return JSON.stringify([input]);
  return JSON.stringify(input.map((part) => (part.type === 'text' ? part.text : null)));
}
