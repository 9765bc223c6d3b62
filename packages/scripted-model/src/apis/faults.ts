import type { Api, Frame } from '../model-call.ts';
import { newId, nowInSeconds } from './wire.ts';

export type Refused =
  | { as: 'bad-key' | 'no-credit' | 'overloaded' | 'image' }
  | { as: 'window'; tokens: number; limit: number }
  | { as: 'tool-name'; index: number; limit: number };

/** An HTTP error, and the events that stand for it where the vendor has begun a stream by then. */
export interface FaultReply {
  status: number;
  body: object;
  frames?: Frame[];
}

function anthropic(refused: Refused, model: string): FaultReply {
  const reply = (status: number, type: string, message: string): FaultReply => ({
    status,
    body: { type: 'error', error: { type, message }, request_id: newId('req') },
  });
  const invalid = (message: string): FaultReply => reply(400, 'invalid_request_error', message);
  switch (refused.as) {
    case 'bad-key':
      return reply(401, 'authentication_error', 'invalid x-api-key');
    case 'no-credit':
      return invalid(
        'Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.',
      );
    case 'window':
      return invalid(`prompt is too long: ${refused.tokens} tokens > ${refused.limit} maximum`);
    case 'image':
      return invalid('Could not process image');
    case 'tool-name':
      return invalid(
        `tools.${refused.index}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,${refused.limit}}$'`,
      );
    case 'overloaded': {
      const { status, body } = reply(529, 'overloaded_error', 'Overloaded');
      const usage = { input_tokens: 0, output_tokens: 0 };
      const message = { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage };
      const start = { event: 'message_start', data: { type: 'message_start', message } };
      return { status, body, frames: [start, { event: 'error', data: body }] };
    }
  }
}

function openAiChat(refused: Refused): FaultReply & { body: { error: object } } {
  const reply = (status: number, code: string, message: string, type = 'invalid_request_error') => ({
    status,
    body: { error: { message, type, param: null, code } },
  });
  switch (refused.as) {
    case 'bad-key':
      return reply(401, 'invalid_api_key', 'Incorrect API key provided.');
    case 'no-credit': {
      const message = 'You exceeded your current quota, please check your plan and billing details.';
      return reply(429, 'insufficient_quota', message, 'insufficient_quota');
    }
    case 'window': {
      const message = `This model's maximum context length is ${refused.limit} tokens. However, your messages resulted in ${refused.tokens} tokens. Please reduce the length of the messages.`;
      return reply(400, 'context_length_exceeded', message);
    }
    case 'image':
      return reply(400, 'image_parse_error', 'You uploaded an unsupported image.');
    case 'tool-name': {
      const message = `Invalid 'tools[${refused.index}].function.name': expected at most ${refused.limit} characters that match the pattern '^[a-zA-Z0-9_-]+$'.`;
      return reply(400, 'invalid_value', message);
    }
    case 'overloaded': {
      const message = 'Our servers are currently overloaded. Please try again later.';
      const failed = reply(503, 'server_is_overloaded', message, 'service_unavailable_error');
      return { ...failed, frames: [{ data: failed.body }] };
    }
  }
}

/** This API has begun its stream by the time that it finds an overload or a full window. */
function openAiResponses(refused: Refused, model: string): FaultReply {
  const { status, body } = openAiChat(refused);
  if (refused.as !== 'overloaded' && refused.as !== 'window') return { status, body };
  const message =
    'Your input exceeds the context window of this model. Please adjust your input and try again.';
  const error = refused.as === 'window' ? { ...body.error, message } : body.error;
  const response = { id: newId('resp'), object: 'response', created_at: nowInSeconds(), model, output: [] };
  const events = [
    { type: 'response.created', response: { ...response, status: 'in_progress' } },
    { type: 'error', error },
    { type: 'response.failed', response: { ...response, status: 'failed', error } },
  ];
  const frames = events.map((data, sequence_number) => ({
    event: data.type,
    data: { ...data, sequence_number },
  }));
  return { status, body: { error }, frames };
}

function gemini(refused: Refused): FaultReply {
  const reply = (code: number, status: string, message: string, details?: object[]): FaultReply => ({
    status: code,
    body: { error: { code, message, status, details } },
  });
  const invalid = (message: string, details?: object[]): FaultReply =>
    reply(400, 'INVALID_ARGUMENT', message, details);
  switch (refused.as) {
    case 'bad-key':
      return invalid('API key not valid. Please pass a valid API key.', [
        {
          '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
          reason: 'API_KEY_INVALID',
          domain: 'googleapis.com',
        },
      ]);
    case 'no-credit':
      return reply(429, 'RESOURCE_EXHAUSTED', 'Your prepayment credits are depleted.');
    case 'window':
      return invalid(
        `The input token count (${refused.tokens}) exceeds the maximum number of tokens allowed (${refused.limit}).`,
      );
    case 'image':
      return invalid('Unable to process input image.');
    case 'tool-name':
      return invalid(
        `GenerateContentRequest.tools[0].function_declarations[${refused.index}].name: Invalid function name. Its maximum length is ${refused.limit}.`,
      );
    case 'overloaded': {
      const failed = reply(503, 'UNAVAILABLE', 'The model is overloaded. Please try again later.');
      return { ...failed, frames: [{ data: failed.body }] };
    }
  }
}

/** How each vendor words the same faults. */
export const FAULT_REPLIES: Record<Api['name'], (refused: Refused, model: string) => FaultReply> = {
  anthropic,
  openai: openAiResponses,
  'openai-chat': openAiChat,
  gemini,
};
