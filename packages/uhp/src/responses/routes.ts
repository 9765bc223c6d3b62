import type { UhpRoute } from '../route.ts';
import { FeedFrameSchema, StreamEventSchema } from './event-schemas.ts';
import {
  CreateHeadersSchema,
  CreateResponseSchema,
  ResponseHeadersSchema,
  ResponseQuerySchema,
} from './request-schemas.ts';
import { DeletedResponseSchema, InputItemListSchema, ResponseSchema } from './response-schemas.ts';

export const RESPONSE_ROUTES = {
  createResponse: {
    method: 'POST',
    path: '/uhp/v1/responses',
    tag: 'Responses',
    summary: 'Start a task, or answer a question',
    description:
      'Waits for the end unless `stream` or `background` is set. A task that fails is still a 200, and a task goes on when its client leaves.',
    headers: CreateHeadersSchema,
    body: CreateResponseSchema,
    status: 200,
    reply: ResponseSchema,
    events: StreamEventSchema,
    refusals: [
      'harness_not_found',
      'response_not_found',
      'file_not_found',
      'harness_mismatch',
      'session_busy',
      'idempotency_key_reused',
      'input_not_pending',
      'branch_unavailable',
      'input_request_expired',
      'file_too_large',
      'model_unavailable',
      'input_response_invalid',
      'quota_exhausted',
      'harness_unavailable',
    ],
  },
  getResponse: {
    method: 'GET',
    path: '/uhp/v1/responses/{id}',
    tag: 'Responses',
    summary: 'Read a response, or resume its stream',
    description: 'Events keep their numbers on every replay, also after a restart of the server.',
    headers: ResponseHeadersSchema,
    query: ResponseQuerySchema,
    status: 200,
    reply: ResponseSchema,
    events: StreamEventSchema,
    refusals: ['response_not_found'],
  },
  listInputItems: {
    method: 'GET',
    path: '/uhp/v1/responses/{id}/input_items',
    tag: 'Responses',
    summary: "Read a response's input",
    description: 'Files are named, without their bytes. Imported history is among the turns of the session.',
    status: 200,
    reply: InputItemListSchema,
    refusals: ['response_not_found'],
  },
  cancelResponse: {
    method: 'POST',
    path: '/uhp/v1/responses/{id}/cancel',
    tag: 'Responses',
    summary: 'Stop a task',
    neverLimited: true,
    description:
      'Answers within a second: `cancelled` if the work has stopped by then, and `in_progress` if it is still stopping. It does nothing to a response that has ended.',
    status: 200,
    reply: ResponseSchema,
    refusals: ['response_not_found'],
  },
  deleteResponse: {
    method: 'DELETE',
    path: '/uhp/v1/responses/{id}',
    tag: 'Responses',
    summary: 'Delete a response',
    description:
      'It is no longer served here. A running task goes on, and the native log and the agent keep what was said until the session is deleted.',
    status: 200,
    reply: DeletedResponseSchema,
    refusals: ['response_not_found'],
  },
  followHarness: {
    method: 'GET',
    path: '/uhp/v1/harnesses/{id}/events',
    tag: 'Responses',
    summary: "Follow all of a harness's tasks",
    description:
      "An endless stream of the caller's tasks on that harness. Those under way are replayed from their start, and a new one shows within half a second.",
    status: 200,
    events: FeedFrameSchema,
    refusals: ['harness_not_found'],
  },
} as const satisfies Record<string, UhpRoute>;
