import { validateRequest } from '@harness-runtime/protocol';
import type { Call, RouteHandler } from '@harness-runtime/server';
import { framesOf } from '@harness-runtime/server/internal';
import type { UhpContext } from '../context.ts';
import type { HarnessDirectory } from '../harness-directory.ts';
import { answer } from '../route.ts';
import { answerIn, answerQuestion } from './answer-question.ts';
import { feedOf } from './feed.ts';
import { inputItemsOf } from './input.ts';
import {
  awaitResponse,
  type Found,
  findResponse,
  followResponse,
  markDeleted,
  type Scope,
} from './reader.ts';
import { ResponseHeadersSchema } from './request-schemas.ts';
import type { UhpResponse } from './response-schemas.ts';
import { RESPONSE_ROUTES } from './routes.ts';
import { startTask } from './start-task.ts';
import { submissionOf } from './submission.ts';

/** The protocol gives a cancel a second to answer. */
const CANCEL_WAIT_MS = 800;

export function responseRoutes(context: UhpContext, harnesses: HarnessDirectory): RouteHandler[] {
  const scopeOf = (call: Call): Scope => ({ call, context, harnesses });
  const find = (call: Call): Promise<Found> => findResponse(scopeOf(call), call.parameters.id ?? '');

  return [
    answer(RESPONSE_ROUTES.createResponse, async (call) => {
      const { body, request } = call;
      const scope = scopeOf(call);
      const given = answerIn(body);
      const submission = await submissionOf(body, call, given !== undefined);
      const { id, isRepeat } = await (given
        ? answerQuestion(scope, submission, given)
        : startTask(scope, submission));
      // Throws for a response that has been deleted since.
      const original = isRepeat ? await findResponse(scope, id) : undefined;
      if (body.stream) return streamOf(scope, id, -1);
      if (!body.background) return awaitResponse(scope, id, request.signal);
      return original?.segment.response() ?? asCreated(scope, id);
    }),

    answer(RESPONSE_ROUTES.getResponse, async (call) => {
      const { segment } = await find(call);
      if (call.query.stream !== 'true') return segment.response();
      const { 'Last-Event-ID': after = call.query.starting_after } = validateRequest(ResponseHeadersSchema, {
        'Last-Event-ID': call.request.headers.get('last-event-id') || undefined,
      });
      return streamOf(scopeOf(call), segment.id, Number(after ?? -1));
    }),

    answer(RESPONSE_ROUTES.listInputItems, async (call) => inputItemsOf((await find(call)).segment)),

    answer(RESPONSE_ROUTES.cancelResponse, async (call) => {
      const { execution, segment } = await find(call);
      if (segment.isOver) return segment.response();
      await call.runtime.cancelExecution(execution.id);
      return awaitResponse(scopeOf(call), segment.id, AbortSignal.timeout(CANCEL_WAIT_MS));
    }),

    answer(RESPONSE_ROUTES.deleteResponse, async (call) => {
      const found = await find(call);
      await markDeleted(scopeOf(call), found);
      return { id: found.segment.id, object: 'response', deleted: true };
    }),

    answer(RESPONSE_ROUTES.followHarness, async (call) => {
      const { id } = await harnesses.resolve(call, call.parameters.id ?? '');
      return call.stream((signal) => feedOf(scopeOf(call), id, signal));
    }),
  ];
}

function streamOf(scope: Scope, id: string, after: number): Response {
  return scope.call.stream(async function* (signal) {
    for await (const events of followResponse(scope, id, signal)) {
      const unsent = events.filter(({ sequence_number }) => sequence_number > after);
      yield* framesOf(unsent, ({ sequence_number }) => sequence_number);
    }
  });
}

/** A background reply says `in_progress`, however quick the task is. */
async function asCreated(scope: Scope, id: string): Promise<UhpResponse | undefined> {
  for await (const [first] of followResponse(scope, id))
    if (first && 'response' in first) return first.response;
  return undefined;
}
