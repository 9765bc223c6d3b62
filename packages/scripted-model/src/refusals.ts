import { type ErrorReply, type ReplyPart, SERVED } from '@harness-runtime/translation/internal/served';
import type { ApiName, Frame, ModelCall } from './model-call.ts';

type Fault = Extract<ReplyPart, { type: 'fault' }>['fault'];

export type Refused =
  | { as: 'bad-key' | 'no-credit' | 'overloaded' | 'image' }
  | { as: 'window'; tokens: number; limit: number }
  | { as: 'tool-name'; index: number; limit: number };

const FAULTS = {
  'bad-key': { kind: 'auth' },
  'no-credit': { kind: 'no-credit' },
  overloaded: { kind: 'unavailable', status: 529 },
} as const;

/** An HTTP error, or the events that stand for it where the vendor has begun a stream by then. */
export function refusalOf(
  api: ApiName,
  { model, stream }: ModelCall,
  refused: Refused,
): ErrorReply | Frame[] {
  const served = SERVED[api];
  if (refused.as === 'image') return refuseImage(api);
  if (refused.as === 'tool-name') return refuseToolName(api, refused.index, refused.limit);
  const fault: Fault =
    refused.as === 'window'
      ? { kind: 'window', said: `${refused.tokens} tokens > ${refused.limit} maximum` }
      : FAULTS[refused.as];
  if (!stream || !(refused.as === 'overloaded' || served.failsInStream(fault)))
    return served.writeFault(fault);
  const write = served.streamWriter({ model, isStreamed: true, tools: [] });
  return write({ type: 'fault', fault }).map(({ event, data }) => ({ event, data }));
}

function refuseImage(api: ApiName): ErrorReply {
  const { writeError } = SERVED[api];
  if (api === 'anthropic') return writeError(400, 'Could not process image');
  if (api === 'gemini') return writeError(400, 'Unable to process input image.');
  return writeError(400, 'You uploaded an unsupported image.', undefined, 'image_parse_error');
}

function refuseToolName(api: ApiName, index: number, limit: number): ErrorReply {
  const { writeError } = SERVED[api];
  if (api === 'anthropic')
    return writeError(
      400,
      `tools.${index}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,${limit}}$'`,
    );
  if (api === 'gemini') {
    const field = `GenerateContentRequest.tools[0].function_declarations[${index}].name`;
    return writeError(400, `${field}: Invalid function name. Its maximum length is ${limit}.`);
  }
  const message = `Invalid 'tools[${index}].function.name': expected at most ${limit} characters that match the pattern '^[a-zA-Z0-9_-]+$'.`;
  return writeError(400, message, undefined, 'invalid_value');
}
